package dev.headgate.containers.app;

import dev.headgate.containers.rig.Rig;
import dev.headgate.decision.Decision;
import dev.headgate.servlet.RateLimitFilter;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Objects;

/** Ends a request in the way that its header X-Do names, after waiting at the gate that X-Gate names. */
public final class Work extends HttpServlet {
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        if (request.getDispatcherType() != DispatcherType.REQUEST && request.getAttribute("begun") != null) {
            response.getWriter().print(request.getDispatcherType());
            return;
        }
        request.setAttribute("begun", true);
        String gate = request.getHeader("X-Gate");
        switch (Objects.requireNonNullElse(request.getHeader("X-Do"), "echo")) {
            case "forward" -> request.getRequestDispatcher(path(request)).forward(request, response);
            case "include" -> request.getRequestDispatcher(path(request)).include(request, response);
            case "dispatch" -> request.startAsync().dispatch();
            case "forward-to-rest" ->
                request.getRequestDispatcher("/api/items/one").forward(request, response);
            case "settle" -> {
                Decision decision = RateLimitFilter.decision(request);
                AsyncContext async = request.startAsync();
                response.getWriter().print(decision.size() + " " + decision.remaining(0));
                async.start(() -> {
                    decision.settle(450);
                    async.complete();
                });
            }
            case "error" -> response.sendError(418);
            case "block" -> Rig.arrive(gate).join();
            case "deny" -> {
                Rig.arrive(gate).join();
                response.setStatus(401);
            }
            case "throw" -> {
                Rig.arrive(gate).join();
                throw new IllegalStateException("thrown on purpose");
            }
            case "async" -> {
                AsyncContext async = request.startAsync();
                var _ = Rig.arrive(gate).thenRun(async::complete);
            }
            case "async-twice" -> {
                AsyncContext async = request.startAsync();
                request.removeAttribute("begun");
                if (request.getDispatcherType() == DispatcherType.REQUEST) {
                    async.dispatch();
                } else {
                    var _ = Rig.arrive(gate).thenRun(async::complete);
                }
            }
            case "time-out" -> request.startAsync().setTimeout(20);
            case "flood" -> {
                Rig.arrive(gate).join();
                for (int i = 0; i < 10_000; i++) {
                    response.getOutputStream().write(new byte[10_000]);
                }
            }
            default -> request.getInputStream().transferTo(response.getOutputStream());
        }
    }

    private static String path(HttpServletRequest request) {
        return request.getServletPath() + request.getPathInfo();
    }
}
