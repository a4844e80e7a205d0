package com.example;

import dev.headgate.admin.AdminServlet;
import dev.headgate.servlet.RateLimitFilter;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.InetSocketAddress;
import java.util.EnumSet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.servlet.ServletContainer;

public class Main {
    public static class Files extends HttpServlet {
        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) {}
    }

    public static void main(String[] args) throws Exception {
        ServletContextHandler application = new ServletContextHandler();
        application.addFilter(RateLimitFilter.class, "/*", EnumSet.of(DispatcherType.REQUEST));
        application.addServlet(Files.class, "/files/*");
        application.addServlet(new ServletContainer(new ResourceConfig(Orders.class)), "/api/*");
        application.addServlet(AdminServlet.class, "/headgate/*");
        Server server = new Server(new InetSocketAddress("127.0.0.1", Integer.parseInt(args[0])));
        server.setHandler(application);
        server.start();
        System.out.println("Listening");
    }
}
