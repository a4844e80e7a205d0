package dev.headgate.testbed;

import java.nio.file.Path;
import java.util.List;

/** A server that speaks TLS, with a new self-signed certificate for 127.0.0.1. */
public final class TlsRedis implements AutoCloseable {
    public static final String TRUST_STORE_PASSWORD = "changeit";

    private final Resources resources;
    private final int port = Ports.free();
    private final Path trustStore;

    private TlsRedis(Resources resources) {
        this.resources = resources;
        Scratch scratch = resources.add(new Scratch());
        Path key = scratch.file("key.pem");
        Path certificate = scratch.file("certificate.pem");
        trustStore = scratch.file("trust.p12");
        run(
                "openssl",
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=testbed"
                        + " -addext subjectAltName=IP:%s -keyout %s -out %s"
                                .formatted(Ports.LOOPBACK, key, certificate));
        run(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-importcert -noprompt -file %s -keystore %s -storepass %s"
                        .formatted(certificate, trustStore, TRUST_STORE_PASSWORD));
        resources.add(RedisServer.start(
                "tls-port " + port, "tls-cert-file " + certificate, "tls-key-file " + key, "tls-auth-clients no"));
    }

    public static TlsRedis start() {
        var resources = new Resources();
        return resources.setUp(() -> new TlsRedis(resources));
    }

    private static void run(String program, String arguments) {
        Child.run(List.of("sh", "-c", "\"$0\" " + arguments, program));
    }

    public String uri() {
        return "rediss://" + Ports.LOOPBACK + ":" + port;
    }

    /** A PKCS #12 file that trusts the server. */
    public Path trustStore() {
        return trustStore;
    }

    @Override
    public void close() {
        resources.close();
    }
}
