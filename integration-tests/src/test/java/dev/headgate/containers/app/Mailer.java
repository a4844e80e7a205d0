package dev.headgate.containers.app;

import dev.headgate.annotations.RateLimit;
import jakarta.enterprise.context.ApplicationScoped;

/** A bean that is no resource. */
@ApplicationScoped
public class Mailer {
    @RateLimit(limit = 1, per = "1m")
    public void send() {}
}
