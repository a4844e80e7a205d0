package dev.headgate.admin;

import static dev.headgate.admin.Site.EDITOR;
import static dev.headgate.admin.Site.VIEWER;
import static dev.headgate.admin.Site.send;
import static dev.headgate.admin.Site.withJson;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.headgate.admin.Api.Operation;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.security.Principal;
import java.util.Base64;
import java.util.EnumSet;
import java.util.List;
import org.eclipse.jetty.ee10.servlet.security.ConstraintSecurityHandler;
import org.eclipse.jetty.security.HashLoginService;
import org.eclipse.jetty.security.UserStore;
import org.eclipse.jetty.security.authentication.BasicAuthenticator;
import org.eclipse.jetty.util.security.Credential;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
    private static final String CHANGE = "{\"rules\": \"rules: []\", \"baseVersion\": 0, \"reason\": \"test\"}";

    private static Site site;
    private static List<Operation> operations;

    @BeforeAll
    static void start(@TempDir Path history) {
        site = new Site("history: " + history, context -> {
            context.addServlet(AdminServlet.class, "/unconfigured/*");
            var byRole = context.addServlet(AdminServlet.class, "/by-role/*");
            byRole.setInitParameter("viewerRole", "support");
            byRole.setInitParameter("editorRole", "ops, root");
            Filter brokenRealm = (request, response, chain) -> chain.doFilter(
                    new HttpServletRequestWrapper((HttpServletRequest) request) {
                        @Override
                        public Principal getUserPrincipal() {
                            throw new IllegalStateException("The realm's database is down");
                        }
                    },
                    response);
            context.addFilter(brokenRealm, "/broken/*", EnumSet.of(DispatcherType.REQUEST));
            context.addServlet(AdminServlet.class, "/broken/*").setInitParameter("viewerRole", "support");
            context.setSecurityHandler(usersNamedAfterTheirRoles("support", "ops", "customer"));
        });
        operations = new Api(site.headgate).operations();
    }

    static ConstraintSecurityHandler usersNamedAfterTheirRoles(String... names) {
        var users = new UserStore();
        for (String name : names) {
            users.addUser(name, Credential.getCredential("secret"), new String[] {name});
        }
        var login = new HashLoginService("test");
        login.setUserStore(users);
        var security = new ConstraintSecurityHandler();
        security.setLoginService(login);
        security.setAuthenticator(new BasicAuthenticator());
        return security;
    }

    @AfterEach
    void nothingHasChanged() {
        assertThat(site.get("audit").getAsJsonArray()).isEmpty();
    }

    @AfterAll
    static void stop() {
        site.close();
    }

    @Test
    void withoutAValidTokenNothingCanBeRead() {
        for (Operation operation : operations) {
            assertThat(status(call("/headgate", operation))).isEqualTo(401);
            for (String wrong : List.of("Bearer", "Bearer " + VIEWER + "x", "Bearer " + VIEWER.substring(1), VIEWER)) {
                assertThat(status(call("/headgate", operation).header("Authorization", wrong)))
                        .isEqualTo(401);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"rules", "rules/promote", "rules/rollback", "keys/reset"})
    void aViewerCannotChangeAnything(String path) {
        assertThat(status(withJson(site.api(VIEWER, path), CHANGE))).isEqualTo(403);
    }

    @Test
    void anUnforeseenFailureIsAProblemWithoutItsStackOrItsWords() {
        var answer = send(site.request("/broken/api/session"));
        assertThat(answer.statusCode()).isEqualTo(500);
        assertThat(answer.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
        assertThat(answer.body()).contains("its log says why").doesNotContain("Exception", "realm", "dev.headgate");
    }

    @Test
    void withNoCredentialsConfiguredEverythingIsRefused() {
        assertThat(status(site.request("/unconfigured/"))).isEqualTo(403);
        for (Operation operation : operations) {
            assertThat(status(call("/unconfigured", operation).header("Authorization", "Bearer " + EDITOR)))
                    .isEqualTo(403);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "support, \"role\":\"viewer\"",
        "ops, \"role\":\"editor\"",
        "customer, \"status\":403",
        "stranger, \"status\":401"
    })
    void containerRolesMakeViewersAndEditors(String user, String answer) {
        String basic = "Basic " + Base64.getEncoder().encodeToString((user + ":secret").getBytes(UTF_8));
        assertThat(send(site.request("/by-role/api/session").header("Authorization", basic))
                        .body())
                .contains(answer);
    }

    @ParameterizedTest
    @CsvSource({
        "Sec-Fetch-Site, cross-site, 403",
        "Sec-Fetch-Site, same-site, 403",
        "Origin, https://elsewhere.example, 403",
        "Origin, null, 403",
        "Content-Type, text/plain; application/json, 415",
        "Content-Type, application/x-www-form-urlencoded, 415"
    })
    void whatAnotherSiteCanMakeABrowserSendIsRefused(String header, String value, int status) {
        var response = send(withJson(site.api(EDITOR, "rules"), CHANGE).setHeader(header, value));
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.headers().firstValue("Access-Control-Allow-Origin")).isEmpty();
    }

    @Test
    void anOversizedBodyIsRefusedAlsoWithoutALength() {
        String body = CHANGE + " ".repeat(256 * 1024 + 1 - CHANGE.length());
        var chunked = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body.getBytes(UTF_8)));
        assertThat(status(withJson(site.api(EDITOR, "rules"), "").POST(chunked)))
                .isEqualTo(413);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''                                       | one JSON object",
                "[]                                       | one JSON object",
                "{} {}                                    | one JSON object",
                "{\"rules\": [[[[[[[[                     | a single value",
                "{\"canaryPercnt\": 10}                   | canaryPercent",
                "{\"reason\": \"a\", \"reason\": \"b\"}   | given twice",
                "{\"reason\": \"a\", \"rules\": \"\"}     | baseVersion: is required",
                "{\"reason\": \"a\", \"baseVersion\": 0, \"rules\": \"\", \"canaryPercent\": 0.1}            | from 1 to 100",
                "{\"reason\": \"a\", \"baseVersion\": 0, \"rules\": \"\", \"startsAt\": \"2030-01-01T09:00\"} | with its zone"
            })
    void aMalformedBodyIsRefusedWithItsCause(String body, String cause) {
        var response = send(withJson(site.api(EDITOR, "rules"), body));
        assertThat(response.statusCode()).isEqualTo(400);
        assertThat(response.body()).contains(cause);
    }

    @Test
    void onlyTheDashboardsOwnFilesAreOpen() {
        assertThat(send(site.request("/headgate")).headers().firstValue("Location"))
                .hasValue("./headgate/");
        assertThat(send(site.request("/headgate/")).headers().firstValue("Content-Security-Policy"))
                .hasValueSatisfying(policy ->
                        assertThat(policy).contains("default-src 'none'").doesNotContain("unsafe"));
        for (String path : List.of("openapi.yaml", "Api.class", "dashboard/app.js", "missing.js")) {
            assertThat(status(site.request("/headgate/" + path))).isEqualTo(404);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ci:editor:hunter2", "hunter2-hunter2-hunter2", "ci:hunter2-hunter2-hunter2:editor"})
    void aBadTokenIsRefusedWithoutBeingShown(String tokens) {
        assertThatThrownBy(() -> Access.none().tokens(tokens))
                .hasMessageContaining("admin token")
                .hasMessageNotContaining("hunter2");
    }

    private static HttpRequest.Builder call(String mount, Operation operation) {
        HttpRequest.Builder request = site.request(mount + operation.path());
        return operation.method().equals("GET") ? request : withJson(request, CHANGE);
    }

    private static int status(HttpRequest.Builder request) {
        return send(request).statusCode();
    }
}
