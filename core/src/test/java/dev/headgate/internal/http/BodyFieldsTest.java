package dev.headgate.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.Headgate;
import dev.headgate.http.Phase;
import dev.headgate.http.Visit;
import dev.headgate.rule.Rule;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BodyFieldsTest {
    private static final String FORM = "application/x-www-form-urlencoded";
    private static final String JSON = "application/json";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            u=ann                |                        | ann
            p=1&%75=%61nn&&q     |                        | ann
            u=+%01ann%00%0a      |                        | ann
            u=zo%C3%AB           | ; Charset="UTF-8"      | zoë
            u=ann                | ;charset=ISO-8859-1    | ann
            u=zo%C3%AB           | ;charset=ISO-8859-1    |
            u=ann                | ;charset=UTF-16        |
            u=ann                | ;charset=utf-8;charset=ibm037 |
            u=zo%EB              |                        |
            u=%C1%A1nn           |                        |
            u=ann%00x            |                        |
            u=ann&u=bob          |                        |
            u=ann&u              |                        |
            u=bob&%u0075=ann     |                        |
            U=ann                |                        |
            """)
    void aFormFieldIsWhatEveryHandlerWouldReadOrIsMissing(String form, String parameters, String key) {
        assertThat(fields(post("/", FORM + (parameters == null ? "" : parameters), form))
                        .form("u"))
                .isEqualTo(key);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /e       | {"x":{"e":"bob"},"\\u0065":" \\u0061nn"} | ann
            /a/1/b~1 | {"a":[{"b/":1},{"b/":-20}]}              | -20
            /e       | {"e":true}                               | true
            /e       | {"e":1.0}                                |
            /e       | {"e":["ann"]}                            |
            /e       | {"e":null}                               |
            /e       | {"e":"ann","e":"bob"}                    |
            /e       | {"e":"ann","E":"bob"}                    |
            /a/e     | {"a":{"e":"ann"},"a":{}}                 |
            /e       | {"e":"ann"}{"e":"bob"}                   |
            /e       | {"e":"ann",}                             |
            /e       | {e:"ann"}                                |
            /e       | {"e":"ann"                               |
            /e       | "ann"                                    |
            """)
    void aJsonMemberIsWhatEveryParserWouldReadOrIsMissing(String pointer, String document, String key) {
        assertThat(fields(post("/", "application/vnd.shop+json", document)).json(new JsonField(pointer)))
                .isEqualTo(key);
    }

    @Test
    void aBodyThatTheHandlerMayReadOtherwiseHasNoFields() {
        String document = "{\"e\":\"ann\"}";
        FakeRequest wide = post("/", JSON, "");
        wide.body = document.getBytes(UTF_16LE);
        FakeRequest overlong = post("/", JSON, "");
        overlong.body = "{\"e\":\"\u00c1\u00a1nn\"}".getBytes(ISO_8859_1);

        assertThat(List.of(
                        wide,
                        overlong,
                        post("/", "text/plain", document),
                        post("/", FORM, document),
                        post("/", JSON, document).with("Content-Type", FORM),
                        post("/", JSON, document).with("Content-Encoding", "gzip"),
                        post("/", JSON, "[".repeat(60_000)),
                        post("/", JSON, document + " ".repeat(HeldBody.MOST_BYTES - document.length() + 1))))
                .allSatisfy(request ->
                        assertThat(fields(request).json(new JsonField("/e"))).isNull());
        assertThat(fields(post("/?u=bob", FORM, "u=ann")).form("u")).isNull();
        assertThat(fields(post("/", JSON, document + " ".repeat(HeldBody.MOST_BYTES - document.length())))
                        .json(new JsonField("/e")))
                .isEqualTo("ann");
    }

    @Test
    void aBodyIsReadOnceAndOnlyForARuleThatAsks() {
        try (Headgate headgate = limiter("""
                - {name: address, paths: [/login], limit: 1, per: 1m, by: ip}
                - {name: both, paths: [/login], limit: 9, per: 1m, by: ["form:a", "form:b"]}
                """)) {
            List<FakeRequest> requests = List.of(
                    post("/login", FORM, "a=1&b=2"),
                    post("/login", FORM, "a=1&b=2"),
                    post("/other", FORM, "a=1&b=2"),
                    post("/login", "image/png", "").from("192.0.2.2"),
                    post("/login", FORM, "").with("Content-Length", "65537").from("192.0.2.3"));

            requests.forEach(request -> headgate.http().begin(request).decide());

            assertThat(requests).extracting(request -> request.bodyReads).containsExactly(1, 0, 0, 0, 0);
        }
    }

    @Test
    void rulesByTheBodyComeBeforeAuthenticationAndALaterRefusalRefundsThem() {
        try (Headgate headgate = limiter("""
                - {name: account, paths: [/*], limit: 5, per: 1m, by: "form:u"}
                - {name: with-user, paths: [/*], limit: 0, per: 1m, by: ["form:u", user]}
                - {name: with-header, paths: [/*], limit: 5, per: 1m, by: ["form:u", "header:T"]}
                - {name: address, paths: [/*], limit: 5, per: 1m, by: ip}
                """)) {
            Visit visit = headgate.http().begin(post("/", FORM, "u=ann"));
            assertThat(visit.rules(Phase.BODY)).extracting(Rule::name).containsExactly("address", "account");

            assertThat(visit.decide(Phase.BODY, null)).isNull();
            assertThat(headgate.quota("account", "ann").remaining()).isEqualTo(4);
            assertThat(visit.decide().status()).isEqualTo(429);
            assertThat(headgate.quota("account", "ann").remaining()).isEqualTo(5);
        }
    }

    @Test
    void secretFieldsAreHashed() {
        try (Headgate headgate = limiter("- {name: r, paths: [/*], limit: 5, per: 1m, by: ['form:u', 'form:key']}")) {
            List<String> keys = new ArrayList<>();

            ((RequestVisit) headgate.http().begin(post("/", FORM, "u=ann&key=hunter2")))
                    .keys((rule, key) -> keys.add(key.toString()));

            assertThat(keys).singleElement().asString().contains("ann").doesNotContain("hunter2");
        }
    }

    @Test
    void aPointerMustBeOne() {
        assertThatThrownBy(() -> limiter("- {name: r, paths: [/*], limit: 5, per: 1m, by: 'json:email'}"))
                .hasMessageContaining("needs a JSON Pointer, such as json:/user/email");
    }

    private static Headgate limiter(String rules) {
        return Headgate.builder().configText("rules:\n" + rules).build();
    }

    private static BodyFields fields(FakeRequest request) {
        return new ClientRequest(request, new Clients(List.of(), "X-Forwarded-For", problem -> {})).fields();
    }

    private static FakeRequest post(String target, String type, String body) {
        FakeRequest request = new FakeRequest("POST", target).with("Content-Type", type);
        request.body = body.getBytes(UTF_8);
        return request;
    }
}
