<!-- SI units; the paper's unit is 1 cm. _model.py adds the vehicles and sizes the walls. -->
<mujoco model="arena">
  <size memory="256K"/>

  <!-- Gravity is calibrated, with the vehicle's centre of mass, so that a pursuer at full speed
       tips at full lock. The discrete integrator stays accurate at long steps. -->
  <option gravity="0 0 -1.55" integrator="discrete" cone="elliptic" tolerance="1e-4">
    <!-- A reset would teleport a vehicle, which evolution would exploit. The rest is unused. -->
    <flag autoreset="disable" island="disable" sensor="disable" equality="disable"
          frictionloss="disable" spring="disable" damper="disable" midphase="disable"/>
  </option>

  <!-- Every contact is an explicit pair, which saves the broad phase. -->
  <default>
    <geom contype="0" conaffinity="0"/>
    <pair solref="0.3 1" solimp="0.8 0.8 0.01"/>
    <tendon solreflimit="0.25 1" solimplimit="0.8 0.8 0.01"/>
    <default class="tyre">
      <!-- The margin is the tyre's give under load: at rest the axle is one radius high. -->
      <pair friction="0.65 0.65 0 0 0" margin="0.0237"/>
    </default>
    <default class="skid">
      <pair friction="1.1 1.1 0 0 0"/>
    </default>
    <default class="bump">
      <pair condim="1" solref="0.25 1"/>
    </default>
    <default class="crash">
      <pair condim="1" solref="0.125 1"/>
    </default>
  </default>

  <worldbody>
    <geom name="floor" type="plane" size="0 0 1"/>
    <!-- Only the capsule's straight part is within reach, and it is cheaper than a cylinder. -->
    <geom name="barrier" type="capsule" size="1 2"/>
    <site name="centre" pos="0 0 0.18"/>
  </worldbody>
</mujoco>
