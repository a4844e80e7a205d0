package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headgate.testbed.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The real gateways, each on the configuration that the manual gives. */
enum Gateway {
    NGINX(500) {
        @Override
        List<String> prepare(Site site) throws IOException {
            return nginx(site, site.open ? Manual.file("nginx.conf") : closed(Manual.file("nginx.conf")));
        }
    },
    TRAEFIK(500) {
        @Override
        List<String> prepare(Site site) throws IOException {
            String main = Manual.file("traefik.yml");
            assertThat(main).contains("checkNewVersion: false", "sendAnonymousUsage: false");
            Path routes = site.write(
                    "routes.yml",
                    Manual.file("routes.yml").replace("fail-open]", site.open ? "fail-open]" : "fail-closed]"));
            return List.of(
                    "traefik",
                    "--configFile=" + site.write("traefik.yml", main.replace("routes.yml", routes.toString())));
        }
    },
    CADDY(502) {
        @Override
        List<String> prepare(Site site) throws IOException {
            Path file =
                    site.write("Caddyfile", site.open ? Manual.file("Caddyfile") : closed(Manual.file("Caddyfile")));
            String data = "XDG_DATA_HOME=" + site.directory;
            return List.of(
                    "env", data, "XDG_CONFIG_HOME=" + site.directory, "caddy", "run", "--config", file.toString());
        }
    };

    /** A directory for a gateway's files, in which the manual's ports become free ones, and its load balancer is on loopback. */
    static final class Site {
        final int port = Ports.free();
        final Path directory;
        final boolean open;
        private final Map<String, Integer> ports;

        Site(Path directory, boolean open, int limiter, int backend) {
            this.directory = directory;
            this.open = open;
            this.ports = Map.of("8000", port, "8001", Ports.free(), "8080", limiter, "3000", backend, "4180", backend);
        }

        Path write(String name, String text) throws IOException {
            return Files.writeString(
                    directory.resolve(name),
                    Pattern.compile(":(\\d{4})\\b")
                            .matcher(onLoopback(text))
                            .replaceAll(port -> ":" + ports.get(port.group(1))));
        }
    }

    /** What the manual says that a client gets if the limiter is dead and the gateway fails closed. */
    final int closedStatus;

    Gateway(int closedStatus) {
        this.closedStatus = closedStatus;
    }

    /** Writes the files, and returns the command that runs the gateway in the foreground. */
    abstract List<String> prepare(Site site) throws IOException;

    static String onLoopback(String text) {
        return text.replace("192.0.2.10", "127.0.0.2");
    }

    /** The same for an nginx with this in its http block. */
    static List<String> nginx(Site site, String http) throws IOException {
        String temporary = List.of("client_body", "proxy", "fastcgi", "uwsgi", "scgi").stream()
                .map(kind -> kind + "_temp_path " + kind + ";\n")
                .reduce("", String::concat);
        site.write("site.conf", http);
        Path main = site.write("nginx.conf", """
                daemon off; master_process off; pid nginx.pid; error_log stderr; events {}
                http { access_log off; %s include site.conf; }
                """.formatted(temporary));
        return List.of("nginx", "-e", "stderr", "-p", site.directory + "/", "-c", main.toString());
    }

    private static String closed(String text) {
        return text.replaceAll("(?m)^.*# delete this line to fail closed\\R", "");
    }
}
