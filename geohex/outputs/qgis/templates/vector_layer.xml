<maplayer type="vector" readOnly="$read_only" labelsEnabled="1" simplifyDrawingHints="0"
    hasScaleBasedVisibilityFlag="$is_limited" minScale="$until_scale" maxScale="0">
  <id>geohex_layer_$name</id><layername>$title</layername><datasource>$source</datasource>
  <provider encoding="UTF-8">ogr</provider><srs>$crs</srs>
  <flags><Identifiable>$is_data</Identifiable><Searchable>$is_data</Searchable><Removable>1</Removable></flags>
  <resourceMetadata><abstract>$abstract</abstract></resourceMetadata>
  $first_style
  <map-layer-style-manager current="Terrain"><map-layer-style name="Terrain"/>$other_styles</map-layer-style-manager>
</maplayer>
