<?xml version="1.0" encoding="UTF-8"?>
<!-- The types by which the thumbnailer is chosen. They add to those of shared-mime-info. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <!-- Without a higher weight, an OBJ file that names no material library is taken for a Tgif drawing. -->
  <mime-type type="model/obj">
    <glob pattern="*.obj" weight="55"/>
  </mime-type>
  <!-- VRML files may end in .vrm too, so the content decides. -->
  <mime-type type="model/gltf-binary">
    <glob pattern="*.glb"/>
    <glob pattern="*.vrm"/>
    <magic><match type="string" offset="0" value="glTF"/></magic>
  </mime-type>
  <mime-type type="model/gltf+json">
    <glob pattern="*.gltf"/>
  </mime-type>
  <mime-type type="application/vnd.ply">
    <comment>PLY 3D model</comment>
    <glob pattern="*.ply"/>
  </mime-type>
  <mime-type type="application/vnd.off">
    <comment>OFF 3D model</comment>
    <glob pattern="*.off"/>
    <glob pattern="*.coff"/>
    <glob pattern="*.noff"/>
  </mime-type>
  <mime-type type="model/stl">
    <glob pattern="*.stl"/>
    <glob pattern="*.stla"/>
    <glob pattern="*.stlb"/>
  </mime-type>
  <mime-type type="model/3mf">
    <glob pattern="*.3mf"/>
  </mime-type>
  <mime-type type="application/vnd.laszip">
    <comment>LAZ point cloud</comment>
    <glob pattern="*.laz"/>
  </mime-type>
  <mime-type type="application/vnd.las">
    <comment>LAS point cloud</comment>
    <glob pattern="*.las"/>
  </mime-type>
  <!-- Photo CD pictures have this extension too, so the content decides. -->
  <mime-type type="application/x-pcd">
    <comment>PCD point cloud</comment>
    <glob pattern="*.pcd"/>
    <magic><match type="string" offset="0" value="# .PCD"/></magic>
  </mime-type>
  <mime-type type="application/x-npy">
    <comment>NumPy array</comment>
    <glob pattern="*.npy"/>
  </mime-type>
  <mime-type type="application/x-vtk">
    <comment>VTK data set</comment>
    <glob pattern="*.vtk"/>
    <glob pattern="*.vtu"/>
    <glob pattern="*.vtp"/>
    <glob pattern="*.vts"/>
    <glob pattern="*.vtr"/>
    <glob pattern="*.vti"/>
    <glob pattern="*.pvtu"/>
    <glob pattern="*.pvtp"/>
    <glob pattern="*.pvts"/>
    <glob pattern="*.pvtr"/>
    <glob pattern="*.pvti"/>
    <glob pattern="*.vtm"/>
    <glob pattern="*.pvd"/>
  </mime-type>
  <mime-type type="application/x-spz">
    <comment>SPZ Gaussian splats</comment>
    <glob pattern="*.spz"/>
  </mime-type>
  <mime-type type="application/x-splat">
    <comment>Gaussian splats</comment>
    <glob pattern="*.splat"/>
  </mime-type>
  <mime-type type="application/x-sog">
    <comment>SOG Gaussian splats</comment>
    <glob pattern="*.sog"/>
  </mime-type>
  <mime-type type="application/x-xyz-points">
    <comment>Points as text</comment>
    <glob pattern="*.xyz"/>
    <glob pattern="*.pts"/>
  </mime-type>
</mime-info>
