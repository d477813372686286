#include "driver/code/reader.hpp"
