import cowsim.contract.ICrossbar;
import cowsim.contract.ISwitch;
import cowsim.myrinet.Crossbar;
import cowsim.myrinet.Switch;

//
// A ~Crossbar that reports each packet that it forwards.
//
simple CountingCrossbar extends Crossbar like ICrossbar
{
    parameters:
        @model(CountingCrossbar);
        @signal[forwarded](type=double);
        @statistic[forwarded](title="payload forwarded"; unit=B; record=count,sum,vector?; interpolationmode=none);
}

//
// A ~Switch with a ~CountingCrossbar.
//
module CountingSwitch extends Switch like ISwitch
{
    parameters:
        crossbar.typename = "CountingCrossbar";
}
