package dev.headgate.containers.app;

import dev.headgate.containers.rig.Rig;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.security.Principal;

/** Authenticates in a servlet filter: the user is whoever X-Login says. */
public final class Doorman extends HttpFilter {
    /** CORS in a servlet filter. */
    public static final class Cors extends HttpFilter {
        @Override
        protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            response.setHeader("Access-Control-Allow-Origin", "https://shop.example");
            chain.doFilter(request, response);
        }
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        Rig.note("doorman " + request.getHeader("X-Forwarded-For"));
        String user = request.getHeader("X-Login");
        if (user == null) {
            response.setStatus(401);
            return;
        }
        chain.doFilter(
                new HttpServletRequestWrapper(request) {
                    @Override
                    public Principal getUserPrincipal() {
                        return () -> user;
                    }
                },
                response);
    }
}
