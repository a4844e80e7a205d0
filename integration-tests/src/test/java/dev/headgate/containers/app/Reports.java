package dev.headgate.containers.app;

import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;

/** A servlet with annotations. */
@RateLimit(name = "reports", limit = 3, per = "1m", by = By.QUERY + "key")
public class Reports extends HttpServlet {
    /** Overrides an annotated method without repeating its annotation. */
    public static final class Monthly extends Reports {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {}
    }

    @Override
    @RateLimit(limit = 1, per = "1m", by = By.QUERY + "key")
    protected void doGet(HttpServletRequest request, HttpServletResponse response) {}

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) {}
}
