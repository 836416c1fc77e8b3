#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>

#include <array>
#include <functional>
#include <list>
#include <thread>

#include "app/sources/descriptor.hpp"

namespace voxscope::test {

/// A server on a free port of 127.0.0.1.
class LoopbackServer {
 public:
  enum class Then { Close, FallSilent, TakeNextRequest };
  struct Reply {
    std::string bytes;
    Then then = Then::Close;
  };
  /// Takes the request and the number of connections before its own.
  using Handler = std::function<Reply(const std::string&, int)>;

  explicit LoopbackServer(Handler handler) : handler_(std::move(handler)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_.get(), generic, length) != 0 || listen(listener_.get(), 8) != 0 ||
        getsockname(listener_.get(), generic, &length) != 0)
      throw std::runtime_error("cannot listen: " + describe_errno(errno));
    port_ = ntohs(address.sin_port);
    thread_ = std::jthread([this] { serve(); });
  }
  ~LoopbackServer() { shutdown(listener_.get(), SHUT_RDWR); }
  LoopbackServer(const LoopbackServer&) = delete;
  LoopbackServer& operator=(const LoopbackServer&) = delete;

  std::string url(const std::string& start = "http://") const {
    return start + "127.0.0.1:" + std::to_string(port_) + "/live";
  }

 private:
  void serve() {
    std::list<FileDescriptor> clients;
    for (int count = 0; clients.emplace_back(accept(listener_.get(), nullptr, nullptr)).valid(); ++count) {
      Then then = Then::TakeNextRequest;
      while (then == Then::TakeNextRequest) then = answer(clients.back().get(), count);
      if (then == Then::Close) clients.pop_back();
    }
  }

  Then answer(int client, int count) {
    std::array<char, 4096> request{};
    if (recv(client, request.data(), request.size() - 1, 0) <= 0) return Then::Close;
    const Reply reply = handler_(request.data(), count);
    send(client, reply.bytes.data(), reply.bytes.size(), MSG_NOSIGNAL);
    return reply.then;
  }

  Handler handler_;
  FileDescriptor listener_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  int port_ = 0;
  std::jthread thread_;
};

}  // namespace voxscope::test
