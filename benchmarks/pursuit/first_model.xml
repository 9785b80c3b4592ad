<!-- Frozen: the baseline of speed.py. The calibrated tricycles, modelled the ordinary way: a ring of
     30 boxes, automatic collisions, and MuJoCo's default step, integrator and solver. -->
<mujoco model="first">
  <option gravity="0 0 -1.55" cone="elliptic"/>

  <default>
    <geom solref="0.3 1" solimp="0.8 0.8 0.01" friction="1.1"/>
    <default class="wall">
      <geom contype="0" conaffinity="2" condim="1" priority="1" solref="0.25 1"/>
    </default>
    <default class="side">
      <geom type="capsule" size="0.15" contype="3" conaffinity="2"/>
    </default>
    <default class="wheel">
      <geom type="ellipsoid" size="0.25 0.04 0.25" contype="0" conaffinity="0"/>
      <pair friction="0.65 0.65 0 0 0" margin="0.0237" solref="0.3 1" solreffriction="0.43 1"
            solimp="0.8 0.8 0.01"/>
      <joint axis="0 1 0" armature="0.14"/>
      <velocity kv="0.45" forcerange="-1.6 1.6"/>
    </default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" contype="0" conaffinity="1"/>
    <geom class="wall" type="capsule" size="1 2"/>
    <replicate count="30" euler="0 0 12">
      <geom class="wall" type="box" size="0.25 0.8 0.5" pos="7.25 0 0.5"/>
    </replicate>

    <body name="pursuer" pos="-4 0 0.25">
      <freejoint/>
      <inertial pos="-0.07 0 0.23" mass="17" diaginertia="1.2 3 3.5"/>
      <geom class="side" fromto="-0.6 0.25 -0.07 0.6 0 -0.07"/>
      <geom class="side" fromto="-0.6 -0.25 -0.07 0.6 0 -0.07"/>
      <geom type="sphere" size="0.2" pos="-0.07 0 0.18" contype="1" conaffinity="0"/>
      <body pos="-0.5 0.36 0" childclass="wheel">
        <inertial pos="0 0 0" mass="1" diaginertia="0.02 0.03 0.02"/>
        <joint name="pursuer_left"/>
        <geom name="pursuer_left"/>
      </body>
      <body pos="-0.5 -0.36 0" childclass="wheel">
        <inertial pos="0 0 0" mass="1" diaginertia="0.02 0.03 0.02"/>
        <joint name="pursuer_right"/>
        <geom name="pursuer_right"/>
      </body>
      <body pos="0.5 0 0" childclass="wheel">
        <inertial pos="0 0 0" mass="1" diaginertia="0.02 0.03 0.02"/>
        <joint name="pursuer_fork" axis="0 0 1" armature="0.02"/>
        <joint name="pursuer_front"/>
        <geom name="pursuer_front"/>
      </body>
    </body>

    <body name="evader" pos="4 0 0.25">
      <freejoint/>
      <inertial pos="-0.07 0 0.23" mass="17" diaginertia="1.2 3 3.5"/>
      <geom class="side" fromto="-0.6 0.25 -0.07 0.6 0 -0.07"/>
      <geom class="side" fromto="-0.6 -0.25 -0.07 0.6 0 -0.07"/>
      <geom type="sphere" size="0.2" pos="-0.07 0 0.18" contype="1" conaffinity="0"/>
      <body pos="-0.5 0.36 0" childclass="wheel">
        <inertial pos="0 0 0" mass="1" diaginertia="0.02 0.03 0.02"/>
        <joint name="evader_left"/>
        <geom name="evader_left"/>
      </body>
      <body pos="-0.5 -0.36 0" childclass="wheel">
        <inertial pos="0 0 0" mass="1" diaginertia="0.02 0.03 0.02"/>
        <joint name="evader_right"/>
        <geom name="evader_right"/>
      </body>
      <body pos="0.5 0 0" childclass="wheel">
        <inertial pos="0 0 0" mass="1" diaginertia="0.02 0.03 0.02"/>
        <joint name="evader_fork" axis="0 0 1" armature="0.02"/>
        <joint name="evader_front"/>
        <geom name="evader_front"/>
      </body>
    </body>
  </worldbody>

  <contact>
    <pair class="wheel" geom1="floor" geom2="pursuer_left"/>
    <pair class="wheel" geom1="floor" geom2="pursuer_right"/>
    <pair class="wheel" geom1="floor" geom2="pursuer_front"/>
    <pair class="wheel" geom1="floor" geom2="evader_left"/>
    <pair class="wheel" geom1="floor" geom2="evader_right"/>
    <pair class="wheel" geom1="floor" geom2="evader_front"/>
  </contact>

  <actuator>
    <velocity class="wheel" joint="pursuer_left"/>
    <velocity class="wheel" joint="pursuer_right"/>
    <velocity class="wheel" joint="pursuer_front"/>
    <position joint="pursuer_fork" kp="30" kv="9.3"/>
    <velocity class="wheel" joint="evader_left"/>
    <velocity class="wheel" joint="evader_right"/>
    <velocity class="wheel" joint="evader_front"/>
    <position joint="evader_fork" kp="30" kv="9.3"/>
  </actuator>
</mujoco>
