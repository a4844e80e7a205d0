package dev.headgate.admin;

import dev.headgate.Headgate;
import jakarta.servlet.http.HttpServlet;

/** The admin API and the dashboard. Map it to a prefix, such as {@code /headgate/*}. The operations are not wired yet. */
public final class AdminServlet extends HttpServlet {
    /** For web.xml: takes the application's limiter, and credentials from init-params and the environment. */
    public AdminServlet() {}

    /** For code. The limiter stays its giver's to close. */
    public AdminServlet(Headgate headgate, Access access) {}
}
