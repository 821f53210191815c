<!-- Item types: 65638 page, 65639 map, 65640 picture, 65641 label, 65642 legend, 65646 scale bar.
     These items take only one font. Linux stands another serif in for Georgia. A font has Qt 5's ten
     fields, with 75 for bold, so that Qt 6 converts it. The title and the credits are looked up, so that
     nothing in them is ever run as an expression. -->
<Layout name="Atlas sheet" units="mm" printResolution="300">
  <PageCollection>
    <symbol type="fill" name=""><layer class="SimpleFill"><Option type="Map">
      <Option type="QString" name="color" value="$paper_rgba"/><Option type="QString" name="outline_style" value="no"/>
    </Option></layer></symbol>
    <LayoutItem type="65638" id="Page" uuid="{page}" $at_page background="false"><symbol type="fill" name=""><layer class="SimpleFill"><Option type="Map">
      <Option type="QString" name="color" value="$paper_rgba"/><Option type="QString" name="outline_style" value="no"/>
    </Option></layer></symbol></LayoutItem>
  </PageCollection>
  <LayoutItem type="65639" id="Map" uuid="{map}" $at_map background="false" frame="true" outlineWidthM="0.3,mm" zValue="1">
    <Extent xmin="$west" ymin="$south" xmax="$east" ymax="$north"/>
    <FrameColor $ink/>
    <ComposerMapGrid name="Graticule" uuid="{graticule}" show="$is_earth" intervalX="$lon_step" intervalY="$lat_step"
        gridFrameStyle="1" gridFrameWidth="1.1" gridFramePenThickness="0.2" gridFramePenColor="$ink_rgba"
        frameFillColor1="$paper_rgba" frameFillColor2="$ink_rgba"
        showAnnotation="1" annotationFormat="3" annotationPrecision="$decimals" frameAnnotationDistance="0.8"
        leftAnnotationDisplay="1" leftFrameDivisions="1" leftAnnotationPosition="1" leftAnnotationDirection="1"
        rightAnnotationDisplay="1" rightFrameDivisions="1" rightAnnotationPosition="1" rightAnnotationDirection="1"
        topAnnotationDisplay="2" topFrameDivisions="2" topAnnotationPosition="1" topAnnotationDirection="0"
        bottomAnnotationDisplay="2" bottomFrameDivisions="2" bottomAnnotationPosition="1" bottomAnnotationDirection="0">
      <lineStyle><symbol type="line" name=""><layer class="SimpleLine"><Option type="Map">
        <Option type="QString" name="line_color" value="$graticule_rgba"/><Option type="QString" name="line_width" value="$graticule_mm"/>
      </Option></layer></symbol></lineStyle>
      $degrees$small_type
    </ComposerMapGrid>
  </LayoutItem>
  <LayoutItem type="65641" id="Cartouche 1" uuid="{cartouche 1}" $at_frame_1 background="true" frame="true" outlineWidthM="0.55,mm" zValue="2">
    <FrameColor $ink/><BackgroundColor $wall/>
  </LayoutItem>
  <LayoutItem type="65641" id="Cartouche 2" uuid="{cartouche 2}" $at_frame_2 background="true" frame="true" outlineWidthM="0.9,mm" zValue="3">
    <FrameColor $gold/><BackgroundColor $wall/>
  </LayoutItem>
  <LayoutItem type="65641" id="Cartouche 3" uuid="{cartouche 3}" $at_frame_3 background="true" frame="true" outlineWidthM="0.18,mm" zValue="4">
    <FrameColor $ink/><BackgroundColor $wall/>
  </LayoutItem>
  <LayoutItem type="65641" id="Title" uuid="{title}" $at_title background="false" labelText="[% @project_title %]" halign="4" valign="128" zValue="5">
    <LabelFont description="Georgia,$title_pt,-1,5,75,0,0,0,0,0"/><FontColor $ink/>
  </LayoutItem>
  <LayoutItem type="65641" id="Year" uuid="{year}" $at_year background="false" labelText="$year" halign="4" valign="128" zValue="5">
    <LabelFont description="Georgia,11,-1,5,50,0,0,0,0,0"/><FontColor $ink/>
  </LayoutItem>
  <LayoutItem type="65640" id="Compass rose" uuid="{rose}" $at_rose background="false" file="$rose" mode="0" mapUuid="$turned_by" northMode="1"/>
  <LayoutItem type="65642" id="Legend" uuid="{legend}" $at_legend background="false" title="Legend" map_uuid="{map}" fontColor="$ink_hex"
      columnCount="2" splitLayer="1" columnSpace="3" boxSpace="0" resizeToContents="1"
      symbolWidth="7" symbolHeight="5" maxSymbolSize="7">
    <styles>
      <style name="title" marginBottom="1"><styleFont description="Georgia,13,-1,5,75,0,0,0,0,0"/></style>
      <style name="group" marginTop="3.5"><styleFont description="Georgia,8.5,-1,5,75,0,0,0,0,0"/></style>
      <style name="symbol" marginTop="1.2"><styleFont description="Georgia,7,-1,5,50,0,0,0,0,0"/></style>
      <style name="symbolLabel" marginLeft="1.5"><styleFont description="Georgia,7,-1,5,50,0,0,0,0,0"/></style>
    </styles>
    <layer-tree-group>$legend</layer-tree-group>
  </LayoutItem>
  <LayoutItem type="65646" id="Scale" uuid="{scale}" $at_scale background="false" mapUuid="{map}" style="Single Box" unitType="mi" unitLabel="miles"
      numMapUnitsPerScaleBarUnit="1" numUnitsPerSegment="$step_miles" segmentMillimeters="$step_mm"
      numSegments="4" numSegmentsLeft="0" height="1.6" labelBarSpace="1.2" outlineWidth="0.2">
    $small_type<fillColor $ink/><fillColor2 $wall/><strokeColor $ink/>
  </LayoutItem>
  <LayoutItem type="65641" id="Credits" uuid="{credits}" $at_credits background="false" labelText="[% @project_abstract %]" halign="1" valign="32" zValue="5">
    <LabelFont description="Georgia,6.5,-1,5,50,0,0,0,0,0"/><FontColor $ink/>
  </LayoutItem>
</Layout>
