#include "app/outputs/sender.hpp"

#include "app/outputs/targets.hpp"
#include "core/base/text.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <netdb.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <cstring>

namespace voxscope {

namespace {

speed_t speed_of(std::string_view baud) {
  constexpr auto kSpeeds = std::to_array<std::pair<std::string_view, speed_t>>({{"9600", B9600},
                                                                                {"19200", B19200},
                                                                                {"38400", B38400},
                                                                                {"57600", B57600},
                                                                                {"115200", B115200},
                                                                                {"230400", B230400},
                                                                                {"460800", B460800},
                                                                                {"500000", B500000},
                                                                                {"921600", B921600},
                                                                                {"1000000", B1000000},
                                                                                {"2000000", B2000000}});
  for (const auto& [name, speed] : kSpeeds)
    if (name == baud) return speed;
  throw UsageError(fmt::format(
      "--send: {} is no usual baud rate; give one from 9600 to 2000000, such as 115200", excerpt(baud)));
}

}  // namespace

Sender::Sender(const std::string& address) : is_osc_(address.starts_with("osc://")) {
  constexpr std::string_view kSerial = "serial:";
  if (is_osc_ || address.starts_with("udp://")) {
    open_socket(address);
    return;
  }
  if (!address.starts_with(kSerial) || address == kSerial)
    throw UsageError(fmt::format(
        "--send {} is not valid; give udp://HOST:PORT, osc://HOST:PORT or serial:DEVICE", excerpt(address)));
  const std::size_t at = address.rfind('@');
  port_ = address.substr(0, at).substr(kSerial.size());
  speed_ = speed_of(at == std::string::npos ? "115200" : address.substr(at + 1));
  if (open_port()) return;
  const int cause = errno;
  throw Error(fmt::format("{}: {}{}", port_, cause == ENOTTY ? "it is no serial port" : describe_errno(cause),
                          cause == EACCES ? "; join the group dialout, and log in again" : ""));
}

void Sender::open_socket(const std::string& address) {
  const std::string place = address.substr(address.find("//") + 2);
  const std::size_t colon = place.rfind(':');
  if (colon == 0 || colon == std::string::npos || number_in<u16>(place.substr(colon + 1)).value_or(0) == 0)
    throw UsageError(
        fmt::format("--send {} is not valid; give HOST:PORT, with a port from 1 to 65535", excerpt(address)));
  const std::string host(trimmed(std::string_view(place).substr(0, colon), "[]"));
  // "localhost" may resolve to ::1 first, where most receivers do not listen.
  const addrinfo wanted{.ai_family = host.find(':') == std::string::npos ? AF_INET : AF_INET6,
                        .ai_socktype = SOCK_DGRAM};
  addrinfo* found = nullptr;
  if (const int failure = getaddrinfo(host.c_str(), place.c_str() + colon + 1, &wanted, &found); failure != 0)
    throw Error(fmt::format("--send {}: {}", excerpt(address), gai_strerror(failure)));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, freeaddrinfo);
  std::memcpy(&peer_, found->ai_addr, peer_bytes_ = found->ai_addrlen);
  const int broadcasts = 1;
  if (!descriptor_.emplace(socket(found->ai_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)).valid() ||
      setsockopt(descriptor_->get(), SOL_SOCKET, SO_BROADCAST, &broadcasts, sizeof broadcasts) != 0)
    throw Error(fmt::format("--send {}: {}", excerpt(address), describe_errno(errno)));
}

bool Sender::open_port() {
  const int port =
      descriptor_.emplace(open(port_.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)).get();
  termios line{};
  if (port < 0 || tcgetattr(port, &line) != 0) return false;
  cfmakeraw(&line);
  line.c_cflag = (line.c_cflag | CLOCAL) & ~CRTSCTS;
  return cfsetspeed(&line, speed_) == 0 && tcsetattr(port, TCSANOW, &line) == 0;
}

bool Sender::write_to_port(std::string message) {
  const auto drain = [&] {
    const ssize_t written = write(descriptor_->get(), unsent_.data(), unsent_.size());
    if (written >= 0 || errno == EAGAIN) return void(unsent_.erase(0, greater<ssize_t>(written, 0)));
    // It has been unplugged, and may come back.
    unsent_.clear();
    if (!open_port()) descriptor_.emplace(-1);
  };
  if (!unsent_.empty()) drain();
  // A long queue in the driver would make every later message stale.
  int queued = 0;
  if (!unsent_.empty() ||
      (ioctl(descriptor_->get(), TIOCOUTQ, &queued) == 0 && std::cmp_greater(queued, message.size())))
    return false;
  unsent_ = std::move(message);
  drain();
  return descriptor_->valid();
}

// A slower port would carry one person's landmarks for only a few frames a second.
bool Sender::sends_landmarks() const { return port_.empty() || speed_ >= B921600; }

void Sender::send(const FrameResult& result, const Settings& settings) {
  if (!start_) start_ = result.captured;
  for (std::string& message : is_osc_ ? osc_messages(result, settings, *start_)
                                      : std::vector{json_message(result, settings, sends_landmarks())}) {
    const bool is_sent = port_.empty() ? sendto(descriptor_->get(), message.data(), message.size(), 0,
                                                reinterpret_cast<const sockaddr*>(&peer_), peer_bytes_) >= 0
                                       : write_to_port(std::move(message));
    dropped_ += is_sent ? 0 : 1;
  }
}

}  // namespace voxscope
