package dev.headgate.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that lead to an admin API, and the calls to it. */
@SuppressWarnings("NullAway.Init")
final class AdminClient {
    private static final String TOKEN_VARIABLE = "HEADGATE_ADMIN_TOKEN";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Option(
            names = "--url",
            paramLabel = "URL",
            defaultValue = "${env:HEADGATE_ADMIN_URL:-http://127.0.0.1:8080}",
            description = "A server, or the place where an application has mounted the admin servlet. Default:"
                    + " $HEADGATE_ADMIN_URL, or else http://127.0.0.1:8080.")
    private URI url;

    @Option(
            names = "--token-file",
            paramLabel = "FILE",
            description = "Holds an admin token. Default: the value of $" + TOKEN_VARIABLE + ".")
    private @Nullable Path tokenFile;

    private @Nullable ObjectMapper json;
    private @Nullable String token;

    ObjectNode body() {
        return json().createObjectNode();
    }

    JsonNode get(String operation) throws InterruptedException {
        return send(request(operation).build());
    }

    JsonNode post(String operation, ObjectNode body) throws InterruptedException {
        return send(request(operation)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                .build());
    }

    private HttpRequest.Builder request(String operation) {
        if (url.getHost() == null || !String.valueOf(url.getScheme()).matches("(?i)https?")) {
            throw new Failure(Failure.INVALID, "--url must be like http://127.0.0.1:8080");
        }
        // Read once, since the file may be a pipe.
        token = token != null ? token : Subcommand.secret(tokenFile, TOKEN_VARIABLE);
        if (token == null || !token.matches("[!-~]+")) {
            throw new Failure(Failure.INVALID, "give an admin token in " + TOKEN_VARIABLE + " or with --token-file");
        }
        String mount = url.getRawPath().replaceFirst("/+$", "");
        return HttpRequest.newBuilder(url.resolve((mount.isEmpty() ? "/headgate" : mount) + "/api/" + operation))
                .header("Authorization", "Bearer " + token)
                .timeout(PATIENCE);
    }

    /** Opens an answer of any length. The caller closes it. */
    Reader download(String operation) throws IOException, InterruptedException {
        HttpResponse<InputStream> response = exchange(request(operation).build(), BodyHandlers.ofInputStream());
        if (response.statusCode() == 200
                && response.headers().firstValue("Content-Type").orElse("").matches("(text/csv|application/jsonl).*")) {
            return new InputStreamReader(response.body(), UTF_8);
        }
        try (InputStream body = response.body()) {
            throw refusal(response, parse(new String(body.readNBytes(1 << 16), UTF_8)));
        }
    }

    private JsonNode send(HttpRequest request) throws InterruptedException {
        HttpResponse<String> response = exchange(request, BodyHandlers.ofString());
        JsonNode answer = parse(response.body());
        if (response.statusCode() == 200 && answer.isContainerNode()) {
            return answer;
        }
        throw refusal(response, answer);
    }

    private static <T> HttpResponse<T> exchange(HttpRequest request, HttpResponse.BodyHandler<T> body)
            throws InterruptedException {
        try {
            return HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .build()
                    .send(request, body);
        } catch (IOException e) {
            String cause = Objects.requireNonNullElse(e.getMessage(), "cannot connect");
            throw new Failure(Failure.FAILED, request.uri() + ": " + cause + "; see --url");
        }
    }

    private static Failure refusal(HttpResponse<?> response, JsonNode answer) {
        int status = response.statusCode();
        int exitCode = switch (status) {
            case 400, 413, 422 -> Failure.INVALID;
            case 409 -> Failure.CONFLICT;
            default -> Failure.FAILED;
        };
        return new Failure(
                exitCode, answer.path("detail").asText(response.uri() + " is no admin API: it answered " + status));
    }

    private JsonNode parse(String body) {
        try {
            return json().readTree(body);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }

    /** Made when needed: picocli creates every command's options, whichever command runs. */
    private ObjectMapper json() {
        if (json == null) {
            json = new ObjectMapper();
        }
        return json;
    }
}
