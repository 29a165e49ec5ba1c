cplusplus {{
#include "cowsim/kernel/Message.h"
}}

namespace cowsim::opp;

//
// What travels over a cable (the head of a packet, a pause, a resumption, STOP
// or GO), or from a model to itself as a timer. The message kind is the model's.
//
message ModelMessage
{
    int port; // on which it arrives; -1 for a timer
    int value; // for a head, the packet's length on this cable in flits
    string contents; // the packet or frame as it was when sent; left empty where nobody looks
}

cplusplus(ModelMessage) {{
    /// The model owns it. Copies of the message go without.
    ::cowsim::Payload* payload = nullptr;

    std::string str() const override { return contents.c_str(); }
}}
