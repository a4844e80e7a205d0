package dev.headgate.containers.ee;

import dev.headgate.annotations.RateLimit;
import jakarta.ejb.Stateless;

/** Its class is not among the types of its bean, since it has a business interface. */
@Stateless
public class Archivist implements Runnable {
    @Override
    @RateLimit(limit = 1, per = "1m")
    public void run() {}
}
