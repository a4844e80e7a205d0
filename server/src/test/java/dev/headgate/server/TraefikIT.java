package dev.headgate.server;

import org.junit.jupiter.api.Tag;

@Tag("outside")
class TraefikIT extends GatewaySuite {
    TraefikIT() {
        super(Gateway.TRAEFIK);
    }
}
