// A SPI NOR flash as its pins show it: mode 0 or 3, with the plain read (0x03) on one wire.
//
// Call step() once in every cycle of the system clock, after the rising edge, and give its result to MISO.
// Anything but a read throws std::runtime_error, since a real chip would take it for some other command.
#pragma once

#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>

class SpiFlash
{
  public:
    struct Pins {
        bool cs_n, clk, mosi;
        bool hold_n = true;
    };

    // The chip holds `contents` at `offset`, and is erased elsewhere. After a falling edge of its clock, MISO
    // is wrong for `access_cycles` calls of step().
    SpiFlash(std::string contents, uint32_t offset, unsigned access_cycles = 1)
        : contents(std::move(contents)), offset(offset), access_cycles(access_cycles)
    {
    }

    bool step(Pins now)
    {
        const Pins before = std::exchange(last, now);
        if (now.cs_n) {
            edges = 0;
            return PULLED_UP;
        }
        if (!now.hold_n)
            throw std::runtime_error("the flash is selected while its HOLD pin is low");
        if (now.clk && !before.clk) {
            if (before.cs_n)
                throw std::runtime_error("the flash's clock rises just as the flash is selected");
            if (edges < REQUEST_BITS && now.mosi != before.mosi)
                throw std::runtime_error("MOSI changes just as the flash's clock rises");
            take_bit(now.mosi);
        } else if (!now.clk && before.clk) {
            present_bit();
        }
        if (settling) {
            settling--;
            return !miso;
        }
        return edges < REQUEST_BITS ? PULLED_UP : miso;
    }

  private:
    static constexpr unsigned OPCODE_BITS = 8, REQUEST_BITS = 32;
    static constexpr uint32_t READ = 0x03, ADDRESS_MASK = 0xffffff;
    static constexpr bool PULLED_UP = true;

    void take_bit(bool mosi)
    {
        if (edges < REQUEST_BITS)
            request = request << 1 | mosi;
        if (++edges == OPCODE_BITS && (request & 0xff) != READ) {
            char text[64];
            snprintf(text, sizeof text, "the flash got the opcode %02x, which is no read", request & 0xff);
            throw std::runtime_error(text);
        }
    }

    void present_bit()
    {
        if (edges < REQUEST_BITS)
            return;
        const uint32_t bit = edges - REQUEST_BITS;
        const uint32_t place = ((request + bit / 8) & ADDRESS_MASK) - offset;
        const uint8_t byte = place < contents.size() ? contents[place] : 0xff;
        miso = byte >> (7 - bit % 8) & 1;
        settling = access_cycles;
    }

    const std::string contents;
    const uint32_t offset;
    const unsigned access_cycles;

    Pins last{true, true, false}; // Pulled up, so a clock that is high at power-on has not risen.
    uint32_t edges = 0;           // Rising edges of the clock since the chip was selected.
    uint32_t request = 0;         // The opcode and the address.
    unsigned settling = 0;
    bool miso = PULLED_UP;
};
