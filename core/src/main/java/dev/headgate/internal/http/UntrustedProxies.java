package dev.headgate.internal.http;

import dev.headgate.internal.syntax.Address;
import dev.headgate.internal.syntax.RangeMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notices a proxy that is not among the trusted ones, behind which all clients share one key, and says so once. */
final class UntrustedProxies {
    private static final List<String> HEADERS = List.of("X-Forwarded-For", "Forwarded", "X-Real-IP");
    private static final List<String> PRIVATE = List.of(
            "10.0.0.0/8",
            "172.16.0.0/12",
            "192.168.0.0/16",
            "100.64.0.0/10",
            "169.254.0.0/16",
            "127.0.0.0/8",
            "fc00::/7",
            "fe80::/10",
            "::1");

    /** A proxy sends its header with every request, so after the first ones it is enough to look now and then. */
    private static final int FIRST_LOOKS = 1_000;

    private static final int REQUESTS_PER_LOOK = 64;

    private final String configured;
    private final Consumer<String> report;
    private final AtomicBoolean reported = new AtomicBoolean();

    // Both race harmlessly.
    private int looks;
    private @Nullable RangeMap<String> nearby;

    UntrustedProxies(String configured, Consumer<String> report) {
        this.configured = configured;
        this.report = report;
    }

    boolean wantsLook() {
        return !reported.get()
                && (looks < FIRST_LOOKS
                        ? ++looks > 0
                        : ThreadLocalRandom.current().nextInt(REQUESTS_PER_LOOK) == 0);
    }

    /** Takes a request whose peer is not trusted. */
    void look(Address peer, UnaryOperator<@Nullable String> headers) {
        String name = Stream.concat(Stream.of(configured), HEADERS.stream())
                .filter(header -> headers.apply(header) != null)
                .findFirst()
                .orElse(null);
        if (name == null) {
            return;
        }
        nearby = Objects.requireNonNullElseGet(nearby, () -> RangeMap.of(PRIVATE));
        String address = peer.network(32, 128);
        // A container that reads the header itself gives a peer that the header names.
        boolean applied =
                List.of(String.valueOf(headers.apply(name)).split("[^\\w.:]+")).contains(address);
        if (nearby.contains(peer) && !applied && !reported.getAndSet(true)) {
            report.accept(
                    ("Requests from %s carry %s, which is not believed, so all clients behind it share one 'ip' key."
                                            + " If it is your proxy, add it or its range: trustedProxies: [\"%1$s\"]")
                                    .formatted(address, name)
                            + (name.equals(configured) ? "" : " and forwardedHeader: " + name));
        }
    }
}
