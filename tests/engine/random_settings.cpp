#include "tests/engine/random_settings.hpp"

namespace voxscope::test {
namespace {

struct Randomiser {
  const Setting& setting;
  Random& random;

  bool coin() const { return between(random, 0, 1) == 1; }

  template <class T>
  T number() const {
    const double low = std::max(setting.limits.low, -300.0);
    const double high = std::min(setting.limits.high, low + 4096);
    const int pick = between(random, 0, 9);
    // Cubed, since small values are the ones that leave something to see.
    const double part = pick < 2 ? pick : std::pow(std::uniform_real_distribution()(random), 3);
    return static_cast<T>(low + (high - low) * part);
  }

  void operator()(bool* field) const { *field = coin(); }
  void operator()(int* field) const { *field = number<int>(); }
  void operator()(float* field) const { *field = number<float>(); }
  void operator()(Choice field) const {
    field.select(between(random, 0, static_cast<int>(setting.choices.size()) - 1));
  }
  void operator()(std::string* /*field*/) const {}
  void operator()(Size2* field) const { *field = coin() ? Size2{} : Size2{number<int>(), number<int>()}; }
  void operator()(Vec3f* field) const { *field = {number<float>() / 300, 0.25F, coin() ? 0 : -1e-7F}; }
  void operator()(Pinhole* field) const { *field = {301 + number<float>(), 50, 20, number<float>()}; }
  void operator()(Cubic* field) const { *field = {number<float>(), number<float>(), 0, 1e-9F}; }
  void operator()(std::map<std::string, int>* field) const { *field = {{"gain", number<int>()}}; }

  void operator()(PixelSize* field) const {
    const double side = 0.1 + number<float>();
    *field = {{side, coin() ? side : 2.5, coin() ? 0 : 0.25}, coin() ? "um" : "ft"};
  }
  void operator()(Place* field) const {
    *field = {};
    if (coin()) *field = place(static_cast<Place::Kind>(between(random, 0, 2)));
  }
  void operator()(std::vector<NamedPlace>* field) const {
    field->clear();
    for (const char* name : {"a=b", "=1,\"2\""})
      if (coin())
        field->push_back(
            {name, place(setting.name == "line" ? Place::Kind::Line
                                                : static_cast<Place::Kind>(between(random, 0, 2)))});
  }
  Place place(Place::Kind kind) const {
    Place made{kind, kind == Place::Kind::Polygon ? between(random, 3, 6) : 2};
    for (int i = 0; i < made.count; ++i)
      made.points.at(i) = {0.5F * between(random, 1, 150) + i * 0.125F, 0.5F * between(random, 1, 100)};
    if (kind == Place::Kind::Circle) made.points[1].y = 0;
    return made;
  }

  void operator()(Rect* field) const {
    *field = {between(random, 0, 40), between(random, 0, 30), between(random, 1, 60), between(random, 1, 60)};
    if (coin()) *field = {};
  }

  template <class T>
  void operator()(Range<T>* field) const {
    do *field = {number<T>(), number<T>()};
    while (field->low >= field->high);
  }

  template <class T>
  void operator()(std::optional<T>* field) const {
    field->reset();
    if (coin()) (*this)(&field->emplace());
  }

  void operator()(std::vector<ColourClass>* field) const {
    constexpr std::array kNames{"red", "two words", "a=b",   "it's \"$HOME\"",
                                "-1",  "grün",      "[a,b]", "=SUM(A1)"};
    field->resize(between(random, 0, kMaxClasses));
    for (ColourClass& item : *field) {
      const Vec3i low{between(random, 0, 128), between(random, 0, 128), between(random, 0, 128)};
      item = {kNames.at(between(random, 0, 7)),
              {static_cast<ColourSpace>(between(random, 0, 2)), low, low + Vec3i{50, 127, 127}}};
      if (item.box.space == ColourSpace::Hsv && coin()) std::swap(item.box.low.x, item.box.high.x);
    }
  }

  void operator()(BlockShapes* field) const {
    field->clear();
    for (const Kernel* kernel : all_kernels()) {
      const std::span<const Size3> shapes = offered_shapes(*kernel);
      if (between(random, 0, 5) == 0) (*field)[std::string(kernel->name)] = shapes[random() % shapes.size()];
    }
  }
};

}  // namespace

void randomise(const Setting& setting, Settings& settings, Random& random) {
  std::visit(Randomiser{setting, random}, setting.field(settings));
}

}  // namespace voxscope::test
