package cowsim.hosts;

//
// A cable between NICs and switches that time their own frames.
//
channel Wire extends ned.DelayChannel
{
    parameters:
        delay = default(50ns); // 10 m
}
