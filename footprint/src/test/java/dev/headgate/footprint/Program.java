package dev.headgate.footprint;

import dev.headgate.Headgate;
import dev.headgate.rule.ConfigException;
import java.util.Set;
import java.util.TreeSet;

/** An application with no library but Headgate. It takes a Redisson file, and leaves its limiter open. */
final class Program {
    private Program() {}

    public static void main(String[] arguments) {
        Set<String> before = System.getProperties().stringPropertyNames();
        try {
            Headgate.builder().maxKeys(-1).build();
        } catch (ConfigException e) {
            System.out.println(e.getMessage());
        }
        Headgate headgate = Headgate.builder()
                .configText("""
                        trustedProxies: ["2001:db8::/32"]
                        redis: { redissonConfig: '%s', namespace: '%s' }
                        rules: [{ name: calls, limit: 3, per: 1m }]
                        """.formatted(arguments[0], arguments[1]))
                .build();
        for (int i = 0; i < 4; i++) {
            System.out.print(headgate.tryAcquire("calls").allowed() + " ");
        }
        Set<String> added = new TreeSet<>(System.getProperties().stringPropertyNames());
        added.removeAll(before);
        added.remove("user.timezone"); // The JDK sets it when it first logs.
        System.out.println(headgate.health().state() + ", new properties: " + added);
    }
}
