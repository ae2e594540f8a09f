<?xml version="1.0" encoding="UTF-8"?>
<!-- What shared-mime-info lacks for the thumbnailer to be chosen. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/vnd.ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="application/vnd.off">
    <comment>OFF 3D model</comment>
    <glob pattern="*.off"/>
  </mime-type>
  <!-- Without a higher weight, an OBJ file that names no material library is taken for a Tgif drawing. -->
  <mime-type type="model/obj">
    <glob pattern="*.obj" weight="55"/>
  </mime-type>
</mime-info>
