#pragma once

#include "support/Eventually.hpp"
#include "support/Process.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <optional>

namespace Caffeine::Testing {

/// A real nginx on loopback that stores what is PUT. It is one process of the calling user, root
/// or not. Its port stays reserved while it is down, so no request can reach another program.
class Nginx {
public:
    Nginx() {
        const int on = 1;
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        socklen_t size = sizeof address;
        if (setsockopt(m_reservation, SOL_SOCKET, SO_REUSEPORT, &on, sizeof on) != 0 ||
            bind(m_reservation, generic, size) != 0 ||
            getsockname(m_reservation, generic, &size) != 0) {
            throw std::runtime_error("cannot reserve a port");
        }
        m_port = ntohs(address.sin_port);
    }
    ~Nginx() { close(m_reservation); }
    Nginx(const Nginx&) = delete;
    Nginx& operator=(const Nginx&) = delete;

    /// Starts it, or starts it afresh, with more lines for its server block. What it stored stays.
    void start(std::string_view directives = "", std::string_view listenFlags = "") {
        m_process.reset();
        std::filesystem::remove(dir / "pid");
        dir.write("requests", "");
        const auto config = dir.write("nginx.conf", fmt::format(R"(
            daemon off; master_process off; pid pid; error_log stderr;
            events {{}}
            http {{
                client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
                uwsgi_temp_path tmp; scgi_temp_path tmp;
                log_format brief '$connection $request_method $uri $status $http_content_length';
                access_log requests brief;
                root store; sendfile on; client_max_body_size 0;
                dav_methods PUT; create_full_put_path on;
                server {{ listen 127.0.0.1:{} reuseport {}; {} }}
            }})",
                                                                m_port, listenFlags, directives));
        // Debian keeps it off an ordinary user's PATH.
        const char* program =
            std::filesystem::exists("/usr/sbin/nginx") ? "/usr/sbin/nginx" : "nginx";
        m_process.emplace(
            std::vector<std::string>{program, "-e", "stderr", "-p", dir / "", "-c", config});
        const auto hasStarted = [&] { return std::filesystem::exists(dir / "pid"); };
        eventually([&] { return hasStarted() || !m_process->err().empty(); });
        if (!hasStarted()) throw std::runtime_error("nginx did not start: " + m_process->err());
    }

    void kill() { m_process.reset(); }
    /// While frozen, connections open and nothing is answered.
    void freeze() const { m_process->signal(SIGSTOP); }
    void thaw() const { m_process->signal(SIGCONT); }

    u16 port() const { return m_port; }
    std::string url(std::string_view start = "http://") const {
        return fmt::format("{}127.0.0.1:{}", start, m_port);
    }

    /// Holds store/ac, store/cas, and the log `requests`.
    TempDir dir;

private:
    int m_reservation = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    u16 m_port = 0;
    std::optional<Process> m_process;
};

} // namespace Caffeine::Testing
