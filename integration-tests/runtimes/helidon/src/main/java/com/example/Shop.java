package com.example;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.containers.rest.Api;
import dev.headgate.containers.rest.Wiring;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.ws.rs.ApplicationPath;
import java.util.Map;

@ApplicationScoped
@ApplicationPath("api")
public class Shop extends Api {
    private static final Headgate LIMITER = Wiring.limiter();

    public static void main(String[] arguments) {
        io.helidon.Main.main(arguments);
    }

    @Override
    public Map<String, Object> getProperties() {
        return Map.of(Deployment.ATTRIBUTE, LIMITER);
    }
}
