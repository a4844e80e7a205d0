package dev.headgate.testbed;

import java.nio.file.Path;
import java.util.List;

/** A server that speaks TLS, with a certificate for 127.0.0.1 from a new private CA. */
public final class TlsRedis implements AutoCloseable {
    private static final String NEW_CERTIFICATE =
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 ";

    private final Resources resources;
    private final int port = Ports.free();
    private final Scratch scratch;

    private TlsRedis(Resources resources) {
        this.resources = resources;
        scratch = resources.add(new Scratch());
        run(NEW_CERTIFICATE + "-subj /CN=authority -keyout ca.key -out ca.pem");
        run(NEW_CERTIFICATE + "-subj /CN=testbed -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key"
                + " -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:" + Ports.LOOPBACK);
        resources.add(RedisServer.start(
                "tls-port " + port,
                "tls-cert-file " + scratch.file("server.pem"),
                "tls-key-file " + scratch.file("server.key"),
                "tls-auth-clients no"));
    }

    public static TlsRedis start() {
        var resources = new Resources();
        return resources.setUp(() -> new TlsRedis(resources));
    }

    /** Runs a line of shell in {@link #directory}, with this JDK's tools on the path. */
    public void run(String line) {
        String tools = Path.of(System.getProperty("java.home"), "bin").toString();
        Child.run(List.of(
                "sh",
                "-c",
                "cd \"$0\" && PATH=\"$1:$PATH\" && " + line,
                directory().toString(),
                tools));
    }

    public String uri() {
        return "rediss://" + Ports.LOOPBACK + ":" + port;
    }

    /** Where the CA's certificate is, as {@code ca.pem}. */
    public Path directory() {
        return scratch.directory();
    }

    @Override
    public void close() {
        resources.close();
    }
}
