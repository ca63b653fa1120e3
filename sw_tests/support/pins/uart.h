// The PC's end of a serial line, 8N1 with no flow control.
//
// Call step() once in every cycle of the system clock with the FPGA's TX pin, and give its result to the RX
// pin. A byte with no stop bit, as from a wrong baud rate, throws std::runtime_error.
#pragma once

#include <cstdint>
#include <deque>
#include <stdexcept>
#include <string>

class Uart
{
  public:
    Uart(double clock_hz, double baud = 115200) : cycles_per_bit(clock_hz / baud)
    {
    }

    // Every byte that the FPGA has sent. The caller may remove those that it has dealt with.
    std::string received;

    // Queues bytes, which then go out back to back.
    void send(const std::string &bytes)
    {
        for (const uint8_t byte : bytes) {
            outgoing.push_back(START);
            for (int i = 0; i < DATA_BITS; i++)
                outgoing.push_back(byte >> i & 1);
            outgoing.push_back(STOP);
        }
    }

    bool step(bool tx)
    {
        listen(tx);
        return talk();
    }

  private:
    static constexpr int DATA_BITS = 8;
    static constexpr bool START = false, STOP = true;

    // A falling edge begins a byte, and each bit is then sampled in its middle.
    void listen(bool tx)
    {
        if (!in_byte && last_tx && !tx) {
            in_byte = true;
            bits = 0;
            until_sample = 1.5 * cycles_per_bit;
        } else if (in_byte && --until_sample <= 0) {
            until_sample += cycles_per_bit;
            if (bits++ < DATA_BITS) {
                byte = byte >> 1 | tx << (DATA_BITS - 1);
            } else if (tx == STOP) {
                received += static_cast<char>(byte);
                in_byte = false;
            } else {
                throw std::runtime_error("a byte on the UART has no stop bit");
            }
        }
        last_tx = tx;
    }

    bool talk()
    {
        if (outgoing.empty())
            return STOP;
        const bool level = outgoing.front();
        if (++held >= cycles_per_bit) {
            held -= cycles_per_bit;
            outgoing.pop_front();
        }
        return level;
    }

    const double cycles_per_bit;

    bool last_tx = false; // So a pin that is low at power-on begins no byte.
    bool in_byte = false;
    int bits = 0;
    uint8_t byte = 0;
    double until_sample = 0;

    std::deque<bool> outgoing;
    double held = 0;
};
