package dev.headgate.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.Deployment;
import dev.headgate.Headgate;
import dev.headgate.admin.Api.Operation;
import dev.headgate.internal.live.Json;
import dev.headgate.live.ConflictException;
import dev.headgate.live.StoreException;
import dev.headgate.rule.ConfigException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The admin API and the dashboard. Map it to a prefix, such as {@code /headgate/*}. With no credentials it refuses
 * every request.
 */
public final class AdminServlet extends HttpServlet {
    private static final long serialVersionUID = 1;
    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
            "X-Content-Type-Options",
            "nosniff",
            "Referrer-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    private record Detail(int status, @Nullable String detail) {}

    private final boolean configuredByCode;
    private transient volatile @Nullable Api api;
    private transient volatile Access access;

    /**
     * For web.xml. It takes the application's limiter. Credentials come from the init-params {@code viewerRole},
     * {@code editorRole} and {@code tokens}, and from {@link Access#TOKENS_VARIABLE}.
     */
    public AdminServlet() {
        this.configuredByCode = false;
        this.access = Access.none();
    }

    /** For code. The limiter stays its giver's to close. */
    public AdminServlet(Headgate headgate, Access access) {
        this.configuredByCode = true;
        this.api = new Api(headgate);
        this.access = access;
    }

    @Override
    public void init() {
        if (!configuredByCode) {
            access = Access.none()
                    .tokens(getInitParameter("tokens"))
                    .tokens(System.getenv(Access.TOKENS_VARIABLE))
                    .containerRole(getInitParameter("viewerRole"), Role.VIEWER)
                    .containerRole(getInitParameter("editorRole"), Role.EDITOR);
        }
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response) throws IOException {
        HEADERS.forEach(response::setHeader);
        try {
            Object answer = answer(request, response);
            if (answer instanceof UsageDownload download) {
                download.send(response);
            } else {
                send(
                        response,
                        answer instanceof Asset asset ? asset : new Asset("application/json", Json.write(answer)));
            }
        } catch (Problem e) {
            refuse(response, e.status, e);
        } catch (ConfigException e) {
            refuse(response, 422, e);
        } catch (ConflictException e) {
            refuse(response, 409, e);
        } catch (StoreException e) {
            refuse(response, 503, e);
        } catch (RuntimeException e) {
            // The container's own page would show the stack.
            log("An admin request has failed", e);
            refuse(response, 500, new Problem(500, "The server has failed; its log says why"));
        }
    }

    private Object answer(HttpServletRequest request, HttpServletResponse response) {
        if (access.isEmpty()) {
            throw new Problem(
                    403,
                    "No admin credentials are configured. Set " + Access.TOKENS_VARIABLE + ", or container roles.");
        }
        String path = request.getPathInfo();
        if (path == null) {
            // Relative, so that it holds behind a proxy that adds a prefix.
            String uri = request.getRequestURI();
            response.setStatus(HttpServletResponse.SC_FOUND);
            response.setHeader("Location", "." + uri.substring(uri.lastIndexOf('/')) + "/");
            return new Asset("text/plain", "");
        }
        String method = request.getMethod().equals("HEAD") ? "GET" : request.getMethod();
        // The dashboard's files hold no data, and must load for it to ask for a token.
        if (method.equals("GET") && !path.startsWith("/api/")) {
            return Asset.ofDashboard(path);
        }
        Origins.requireSame(request);
        Caller caller = access.identify(request);
        Operation operation = operation(method, path, response);
        if (caller.role().compareTo(operation.role()) < 0) {
            throw new Problem(403, "A viewer cannot change anything");
        }
        return operation.handler().apply(request, caller);
    }

    private Operation operation(String method, String path, HttpServletResponse response) {
        List<Operation> atPath = api().operations().stream()
                .filter(operation -> operation.path().equals(path))
                .toList();
        if (atPath.isEmpty()) {
            throw new Problem(404, "There is no such operation; api/openapi.yaml lists them");
        }
        return atPath.stream()
                .filter(operation -> operation.method().equals(method))
                .findFirst()
                .orElseThrow(() -> {
                    response.setHeader(
                            "Allow", atPath.stream().map(Operation::method).collect(Collectors.joining(", ")));
                    return new Problem(405, "This path takes another method");
                });
    }

    /** Not in init: the adapter that makes the limiter may start after this servlet. */
    private Api api() {
        Api known = api;
        if (known == null) {
            if (!(getServletContext().getAttribute(Deployment.ATTRIBUTE) instanceof Headgate headgate)) {
                throw new Problem(503, "This application has no limiter yet");
            }
            known = new Api(headgate);
            api = known;
        }
        return known;
    }

    private static void refuse(HttpServletResponse response, int status, RuntimeException cause) throws IOException {
        response.setStatus(status);
        if (status == HttpServletResponse.SC_UNAUTHORIZED) {
            response.setHeader("WWW-Authenticate", "Bearer realm=\"headgate\"");
        }
        send(response, new Asset("application/problem+json", Json.write(new Detail(status, cause.getMessage()))));
    }

    private static void send(HttpServletResponse response, Asset asset) throws IOException {
        byte[] bytes = asset.text().getBytes(UTF_8);
        response.setContentType(asset.type() + "; charset=utf-8");
        response.setContentLength(bytes.length);
        response.getOutputStream().write(bytes);
    }
}
