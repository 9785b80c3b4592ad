<!-- A tricycle of 1.5 x 0.8 m and 20 kg, facing +x. Its origin is mid-way between the axles. -->
<mujoco model="vehicle">
  <default>
    <geom contype="0" conaffinity="0"/>
    <default class="wheel">
      <!-- A thin ellipsoid is a disc that touches the floor at one point. -->
      <geom type="ellipsoid" size="0.25 0.04 0.25"/>
      <joint axis="0 1 0" armature="0.14"/>
      <!-- All wheels get one speed, so the servos' give is also the differential. -->
      <velocity kv="0.45" forcerange="-1.6 1.6"/>
    </default>
  </default>

  <worldbody>
    <body name="chassis" pos="0 0 0.25">
      <freejoint/>
      <inertial pos="-0.07 0 0.23" mass="17" diaginertia="1.2 3 3.5"/>
      <!-- The sides meet at the nose. They are low, so that a wall rarely trips the vehicle. -->
      <geom name="left_side" type="capsule" size="0.15" fromto="-0.6 0.25 -0.07 0.6 0 -0.07"/>
      <geom name="right_side" type="capsule" size="0.15" fromto="-0.6 -0.25 -0.07 0.6 0 -0.07"/>
      <geom name="cab" type="sphere" size="0.2" pos="-0.07 0 0.18"/>
      <site name="nose" pos="0.6 0 -0.07"/>
      <site name="left_corner" pos="-0.6 0.25 -0.07"/>
      <site name="right_corner" pos="-0.6 -0.25 -0.07"/>

      <body name="left_wheel" pos="-0.5 0.36 0" childclass="wheel">
        <inertial pos="0 0 0" mass="1" diaginertia="0.02 0.03 0.02"/>
        <joint name="left_wheel"/>
        <geom name="left_wheel"/>
      </body>
      <body name="right_wheel" pos="-0.5 -0.36 0" childclass="wheel">
        <inertial pos="0 0 0" mass="1" diaginertia="0.02 0.03 0.02"/>
        <joint name="right_wheel"/>
        <geom name="right_wheel"/>
      </body>
      <body name="front_wheel" pos="0.5 0 0" childclass="wheel">
        <inertial pos="0 0 0" mass="1" diaginertia="0.02 0.03 0.02"/>
        <!-- The fork's inertia is its joint's armature, which saves a body. -->
        <joint name="fork" axis="0 0 1" armature="0.02"/>
        <joint name="front_wheel"/>
        <geom name="front_wheel"/>
      </body>
    </body>
  </worldbody>

  <actuator>
    <velocity name="left_wheel" joint="left_wheel" class="wheel"/>
    <velocity name="right_wheel" joint="right_wheel" class="wheel"/>
    <velocity name="front_wheel" joint="front_wheel" class="wheel"/>
    <position name="fork" joint="fork" kp="30"/>
  </actuator>
</mujoco>
