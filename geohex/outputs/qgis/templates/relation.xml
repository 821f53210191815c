<relation id="$id" name="$title" strength="Association"
    referencingLayer="geohex_layer_$name" referencedLayer="geohex_layer_hexes">
  <fieldRef referencingField="hex_id" referencedField="hex_id"/>
</relation>
