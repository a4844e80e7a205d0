package dev.headgate.containers.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headgate.annotations.By;
import dev.headgate.annotations.Count;
import dev.headgate.annotations.RateLimit;
import dev.headgate.annotations.WhenMissing;
import jakarta.json.JsonString;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.FormParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.core.Application;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.security.Principal;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.eclipse.microprofile.jwt.JsonWebToken;

/** Handlers that answer with the body as they have read it. */
public final class Echoes extends Application {
    @Override
    public Set<Class<?>> getClasses() {
        return Set.of(Resource.class, Tokens.class);
    }

    /** Reads in the way that X-Read names. */
    public static final class AsServlet extends HttpServlet {
        @Override
        protected void doPost(HttpServletRequest request, HttpServletResponse response)
                throws IOException, ServletException {
            request.setCharacterEncoding("UTF-8");
            switch (request.getPathInfo().equals("/on") ? "parameters" : request.getHeader("X-Read")) {
                case "stream" ->
                    send(response, new String(request.getInputStream().readAllBytes(), UTF_8));
                case "reader" -> send(response, request.getReader().readLine());
                case "listener" -> listen(request.startAsync());
                case "forward" ->
                    request.getRequestDispatcher("/echo/on?forwarded=1").forward(request, response);
                default ->
                    send(
                            response,
                            new TreeMap<>(request.getParameterMap())
                                    .entrySet().stream()
                                            .map(field -> field.getKey() + List.of(field.getValue()))
                                            .collect(Collectors.joining()));
            }
        }

        private static void listen(AsyncContext async) throws IOException {
            ServletInputStream in = async.getRequest().getInputStream();
            var body = new ByteArrayOutputStream();
            in.setReadListener(new ReadListener() {
                @Override
                public void onDataAvailable() throws IOException {
                    byte[] some = new byte[1000];
                    for (int length; in.isReady() && (length = in.read(some)) >= 0; ) {
                        body.write(some, 0, length);
                    }
                }

                @Override
                public void onAllDataRead() throws IOException {
                    send((HttpServletResponse) async.getResponse(), body.toString(UTF_8));
                    async.complete();
                }

                @Override
                public void onError(Throwable failure) {
                    async.complete();
                }
            });
        }

        private static void send(HttpServletResponse response, String text) throws IOException {
            response.setContentLength(text.getBytes(UTF_8).length);
            response.getOutputStream().write(text.getBytes(UTF_8));
        }
    }

    /** Has the container parse the form, as a CSRF filter does. */
    public static final class Curious extends HttpFilter {
        @Override
        protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            if (request.getHeader("X-Curious") != null) {
                request.getParameter("token");
            }
            chain.doFilter(request, response);
        }
    }

    /** Stands for the container's check of a token: X-Org is its claim, and X-Role its group. */
    public static final class Tokens implements ContainerRequestFilter {
        @Override
        public void filter(ContainerRequestContext request) {
            String org = request.getHeaderString("X-Org");
            if (org == null) {
                return;
            }
            Object claim = Proxy.newProxyInstance(
                    JsonString.class.getClassLoader(),
                    new Class<?>[] {JsonString.class},
                    (proxy, method, arguments) -> method.getName().equals("getString") ? org : "quoted");
            var token = (Principal) Proxy.newProxyInstance(
                    JsonWebToken.class.getClassLoader(),
                    new Class<?>[] {JsonWebToken.class},
                    (proxy, method, arguments) ->
                            arguments == null ? "ann" : "org".equals(arguments[0]) ? claim : null);
            request.setSecurityContext(new SecurityContext() {
                @Override
                public Principal getUserPrincipal() {
                    return token;
                }

                @Override
                public boolean isUserInRole(String role) {
                    return role.equals(request.getHeaderString("X-Role"));
                }

                @Override
                public boolean isSecure() {
                    return false;
                }

                @Override
                public String getAuthenticationScheme() {
                    return "MP-JWT";
                }
            });
        }
    }

    @Path("/")
    public static class Resource {
        @POST
        @Path("entity")
        @RateLimit(limit = 1, per = "1h", by = By.JSON + "/name", whenMissing = WhenMissing.SKIP)
        public Response entity(byte[] body) {
            return Response.ok(body).header("Content-Length", body.length).build();
        }

        @POST
        @Path("fields")
        @RateLimit(limit = 1, per = "1h", by = By.FORM + "name", whenMissing = WhenMissing.REJECT)
        public String fields(@FormParam("name") String name, @FormParam("note") String note) {
            return name + "," + note;
        }

        @POST
        @Path("door")
        @RateLimit(name = "door", limit = 1, per = "1h", count = Count.FAILURES)
        public Response door(String way) {
            return Response.seeOther(URI.create(way)).build();
        }

        @GET
        @Path("org")
        @RateLimit(name = "org", limit = 1, per = "1h", by = By.CLAIM + "org", whenMissing = WhenMissing.REJECT)
        public String org() {
            return "";
        }
    }
}
