hlsl2x_layer(editor USES pipeline FOLDERS workspace)
