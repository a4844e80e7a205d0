package dev.headgate.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;

class NginxIT extends GatewaySuite {
    NginxIT() {
        super(Gateway.NGINX);
    }

    @Test
    void itPassesOnTheQuotaAndNeverFailsOpenOnARequestThatTheLimiterCannotParse() throws IOException {
        Gateway.Site site = site(true);
        int port = run(site, Gateway.NGINX.prepare(site));
        assertThat(Wire.get(port, "/api/orders").headers())
                .containsEntry("RateLimit", "\"per-address\";r=99;t=60")
                .doesNotContainKey("Retry-After");
        served.clear();

        assertThat(Wire.get(port, "/api/orders", "X-Odd: a\u0001b").status()).isGreaterThanOrEqualTo(400);
        assertThat(served).isEmpty();
    }

    @Test
    void anAuthRequestThatIsThereAlreadyStillDecidesAndNamesTheUser() throws IOException {
        String http = Manual.file("nginx.conf")
                .replaceFirst("location / \\{[^}]*}", Matcher.quoteReplacement(Manual.file("nginx-auth.conf")));
        Gateway.Site site = site(true);
        int port = balance(run(site, Gateway.nginx(site, http)));

        assertThat(Wire.sendFrom(ADA, port, "GET /reports/1", "", "X-User: ada").status())
                .isEqualTo(401);
        assertThat(Wire.sendFrom(ADA, port, "GET /reports/1", "", "Cookie: session=eve")
                        .status())
                .isEqualTo(403);
        for (int i = 0; i < 3; i++) {
            assertThat(Wire.sendFrom(ADA, port, "POST /reports/1?a=b", "text", "Cookie: session=ada", "X-User: u" + i)
                            .body())
                    .isEqualTo("POST /reports/1?a=b text");
        }
        Wire.Answer elsewhere = Wire.sendFrom(BOB, port, "GET /reports/1", "", "Cookie: session=ada", "X-User: bob");
        assertThat(elsewhere.status()).isEqualTo(429);
        assertThat(elsewhere.headers()).containsEntry("Retry-After", "60");
        assertThat(Wire.sendFrom(ADA, port, "GET /reports/1", "", "Cookie: session=bob")
                        .status())
                .isEqualTo(200);
    }
}
