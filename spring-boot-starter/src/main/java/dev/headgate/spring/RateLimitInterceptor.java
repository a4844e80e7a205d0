package dev.headgate.spring;

import dev.headgate.Limit;
import dev.headgate.internal.ProviderCalls;
import dev.headgate.internal.ProviderCalls.Permit;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpRequest;
import org.springframework.http.HttpStatus;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestInterceptor;
import org.springframework.http.client.ClientHttpResponse;

/**
 * Holds the calls of a {@code RestClient} or {@code RestTemplate} to a provider's limit. Each call waits for a permit,
 * and the provider's 429 pauses the key in the whole fleet for its {@code Retry-After}. A call that gets no permit in time
 * is not sent: its response is a 429 with the header {@code Headgate-Rejected-By}.
 */
public final class RateLimitInterceptor implements ClientHttpRequestInterceptor {
    private final ProviderCalls calls;
    private final Function<HttpRequest, @Nullable String> key;

    /** Counts all calls together. */
    public RateLimitInterceptor(Limit limit, Duration timeout) {
        this(limit, timeout, request -> null);
    }

    /** Counts and pauses each key apart, such as each account with the provider. */
    public RateLimitInterceptor(Limit limit, Duration timeout, Function<HttpRequest, @Nullable String> key) {
        this.calls = new ProviderCalls(limit, timeout);
        this.key = key;
    }

    @Override
    public ClientHttpResponse intercept(HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
            throws IOException {
        Permit permit = calls.begin(key.apply(request));
        if (!permit.granted()) {
            var headers = new HttpHeaders();
            permit.refusalHeaders().forEach(headers::set);
            return new Unsent(HttpStatus.valueOf(permit.refusalStatus()), headers);
        }
        try {
            ClientHttpResponse response = execution.execute(request, body);
            return permit.answered(response.getStatusCode().value(), response.getHeaders()::getFirst)
                    ? new Streamed(response, permit)
                    : response;
        } catch (Throwable e) {
            permit.failed();
            throw e;
        }
    }

    private record Unsent(HttpStatus status, HttpHeaders headers) implements ClientHttpResponse {
        @Override
        public HttpStatusCode getStatusCode() {
            return status;
        }

        @Override
        public String getStatusText() {
            return status.getReasonPhrase();
        }

        @Override
        public HttpHeaders getHeaders() {
            return headers;
        }

        @Override
        public InputStream getBody() {
            return InputStream.nullInputStream();
        }

        @Override
        public void close() {}
    }

    private record Streamed(ClientHttpResponse response, Permit permit) implements ClientHttpResponse {
        @Override
        public HttpStatusCode getStatusCode() throws IOException {
            return response.getStatusCode();
        }

        @Override
        public String getStatusText() throws IOException {
            return response.getStatusText();
        }

        @Override
        public HttpHeaders getHeaders() {
            return response.getHeaders();
        }

        @Override
        public InputStream getBody() throws IOException {
            return permit.holdUntilEndOf(response.getBody());
        }

        @Override
        public void close() {
            permit.close();
            response.close();
        }
    }
}
