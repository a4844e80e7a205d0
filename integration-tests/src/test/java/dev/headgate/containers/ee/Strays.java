package dev.headgate.containers.ee;

import dev.headgate.annotations.RateLimit;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;

/** Beans that handle no requests. */
public final class Strays {
    private Strays() {}

    @ApplicationScoped
    public static class Mailer {
        @RateLimit(limit = 1, per = "1m")
        public void send(String text) {}
    }

    @ApplicationScoped
    @RateLimit(limit = 1, per = "1m")
    public static class Printer {}

    public interface Payments {
        @RateLimit(limit = 1, per = "1m")
        void pay();
    }

    @ApplicationScoped
    public static class Factory {
        @Produces
        Payments payments() {
            return () -> {};
        }
    }
}
