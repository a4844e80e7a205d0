open module com.example {
    requires dev.headgate.admin;
    requires dev.headgate.jaxrs;
    requires dev.headgate.servlet;
    requires org.eclipse.jetty.ee10.servlet;
    requires jersey.container.servlet.core;
    requires jersey.server;
    requires jersey.common;
    // For Jersey, which has no descriptors to ask for them.
    requires jakarta.inject;
    requires jakarta.validation;
}
