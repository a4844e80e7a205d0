/** Enforces limits in a Spring Boot application. */
module dev.headgate.spring {
    requires transitive dev.headgate;
    requires dev.headgate.servlet;
    requires spring.aop;
    requires spring.beans;
    requires spring.boot;
    requires spring.boot.autoconfigure;
    requires spring.context;
    requires spring.core;
    requires static micrometer.core;
    requires static micrometer.observation;
    requires static spring.boot.actuator;
    requires static spring.boot.health;
    requires static spring.security.core;
    requires static spring.security.web;
    requires static spring.test;
    requires static spring.web;
    requires static spring.webmvc;
    requires static com.fasterxml.jackson.annotation;
    requires static io.swagger.v3.oas.models;
    requires static org.springdoc.openapi.common;

    exports dev.headgate.spring;

    opens dev.headgate.spring to
            spring.beans,
            spring.context,
            spring.core;
}
