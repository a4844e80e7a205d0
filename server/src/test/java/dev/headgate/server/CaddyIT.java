package dev.headgate.server;

import org.junit.jupiter.api.Tag;

@Tag("outside")
class CaddyIT extends GatewaySuite {
    CaddyIT() {
        super(Gateway.CADDY);
    }
}
