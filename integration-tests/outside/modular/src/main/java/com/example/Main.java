package com.example;

import dev.headgate.Headgate;
import dev.headgate.config.RedisSettings;
import dev.headgate.rule.Rule;

public class Main {
    public static void main(String[] args) {
        Headgate headgate = Headgate.builder()
                .redis(RedisSettings.builder().master(args[0]).namespace(args[1]).build())
                .rule(Rule.named("calls").limit(3).per("1m").build())
                .build();
        for (int i = 0; i < 4; i++) {
            System.out.print(headgate.tryAcquire("calls").allowed() + " ");
        }
        System.out.println(headgate.health().state());
        // The limiter is left open, which must not keep the JVM alive.
    }
}
