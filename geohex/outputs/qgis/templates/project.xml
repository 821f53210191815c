<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.22.0" projectname="$title">
  <title>$title</title>
  <projectCrs>$crs</projectCrs>
  <mapcanvas name="theMapCanvas">
    <units>meters</units>
    <extent><xmin>$west</xmin><ymin>$south</ymin><xmax>$east</xmax><ymax>$north</ymax></extent>
    <destinationsrs>$crs</destinationsrs>
  </mapcanvas>
  <ProjectViewSettings>
    <DefaultViewExtent xmin="$west" ymin="$south" xmax="$east" ymax="$north">$crs</DefaultViewExtent>
  </ProjectViewSettings>
  <layer-tree-group>$my_edits$made$surroundings</layer-tree-group>
  <projectlayers>$layers</projectlayers>
  <relations>$relations</relations>
  <properties>
    <Gui>
      <CanvasColorRedPart type="int">$red</CanvasColorRedPart>
      <CanvasColorGreenPart type="int">$green</CanvasColorGreenPart>
      <CanvasColorBluePart type="int">$blue</CanvasColorBluePart>
    </Gui>
    <Paths><Absolute type="bool">false</Absolute></Paths>
    <SpatialRefSys><ProjectionsEnabled type="int">1</ProjectionsEnabled></SpatialRefSys>
    <Measure><Ellipsoid type="QString">EPSG:7030</Ellipsoid></Measure>
    <Measurement><DistanceUnits type="QString">mi</DistanceUnits></Measurement>
    <PAL>
      <ShowingPartialsLabels type="bool">false</ShowingPartialsLabels>
      <PlacementEngineVersion type="int">1</PlacementEngineVersion>
    </PAL>
  </properties>
  <visibility-presets>$themes</visibility-presets>
  <projectMetadata><title>$title</title><abstract>$small_print</abstract></projectMetadata>
  <Layouts>$sheet</Layouts>
</qgis>
