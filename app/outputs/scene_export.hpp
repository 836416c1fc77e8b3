#pragma once

#include "app/export/scene_export.hpp"
