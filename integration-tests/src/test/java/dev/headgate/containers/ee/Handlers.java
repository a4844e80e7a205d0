package dev.headgate.containers.ee;

import dev.headgate.annotations.RateLimit;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

/** Beans that handle requests, though some do not look like it. Each admits one request a minute. */
public final class Handlers {
    private Handlers() {}

    @Path("root")
    @ApplicationScoped
    public static class Root {
        @Inject
        Leaf leaf;

        @Inject
        Branch branch;

        @Path("leaf")
        public Leaf leaf() {
            return leaf;
        }

        @Path("branch")
        public Branch branch() {
            return branch;
        }
    }

    @RequestScoped
    public static class Leaf {
        @GET
        @RateLimit(limit = 1, per = "1m")
        public String get() {
            return "leaf";
        }
    }

    @RequestScoped
    @RateLimit(limit = 1, per = "1m")
    public static class Branch {
        @Path("twig")
        public Twig twig() {
            return new Twig();
        }
    }

    public static class Twig {
        @GET
        public String get() {
            return "twig";
        }
    }

    @Dependent
    @RateLimit(limit = 1, per = "1m")
    public static class Base {}

    @Path("heir")
    @RequestScoped
    public static class Heir extends Base {
        @GET
        public String get() {
            return "heir";
        }
    }

    @Dependent
    @WebServlet("/page")
    public static class Page extends HttpServlet {
        @Override
        @RateLimit(limit = 1, per = "1m")
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {}
    }
}
