#pragma once

class Echo {
public:
    explicit Echo(float keep) : keep_(keep) {}
    bool step() {
        level_ *= keep_;
        return level_ > 0;
    }

private:
    float keep_;
    float level_ = 1;
};
