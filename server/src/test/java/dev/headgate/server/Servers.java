package dev.headgate.server;

import dev.headgate.Headgate;
import dev.headgate.admin.Access;
import dev.headgate.internal.http.RequestLimiter;
import dev.headgate.server.service.Service;
import dev.headgate.time.Clock;
import java.net.InetAddress;

/** Starts servers within the test's JVM, on free loopback ports. */
public final class Servers {
    public static final String TOKEN = "a-token-for-callers";

    private Servers() {}

    public static Service start(String yaml, Clock clock) {
        return start(Headgate.builder().configText(yaml).clock(clock), null, Access.none());
    }

    public static Service start(Headgate.Builder limiter, Integer grpcPort, Access admins) {
        try {
            return Service.start(
                    limiter, new Service.Options(InetAddress.getLoopbackAddress(), 0, grpcPort, TOKEN, admins));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** How many requests have been charged, over all rules. */
    public static long charged(Service service) {
        long[] total = {0};
        RequestLimiter.of(service.headgate().http())
                .engine()
                .rules()
                .tallies()
                .forEach(tally -> total[0] += tally.allowed());
        return total[0];
    }
}
