#include <inet/transportlayer/tcp/flavours/TcpReno.h>

namespace cowsim::inet_ext {

/// INET's Reno, less two habits that a ping-pong would measure instead of the network.
class PingPongReno : public inet::tcp::TcpReno {
public:
    void receiveSeqChanged() override
    {
        // INET takes any one-byte segment for a window probe and acknowledges it at once. That extra packet
        // would make the one-byte latency longer than the two-byte latency.
        const bool oneByteOfData = state->rcv_nxt - state->last_ack_sent == 1 && !state->fin_rcvd;
        if (oneByteOfData && state->rcv_wnd > 0 && !state->snd_sack)
            state->ack_now = false;
        // A connection that receives is not idle. INET would restart slow start after every block that takes
        // over a second to come back.
        state->time_last_data_sent = omnetpp::simTime();
        TcpReno::receiveSeqChanged();
    }
};

Register_Class(PingPongReno);

} // namespace cowsim::inet_ext
