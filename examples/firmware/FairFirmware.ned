import cowsim.contract.IFirmware;
import cowsim.myrinet.ItbFirmware;

//
// Takes turns between in-transit packets and the host's own.
//
simple FairFirmware extends ItbFirmware like IFirmware
{
    parameters:
        @model(FairFirmware);
}
