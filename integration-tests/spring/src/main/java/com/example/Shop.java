package com.example;

import com.fasterxml.jackson.annotation.JsonIgnore;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** An application that knows nothing of Headgate, and tells what Boot has made of its class path. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableCaching
@RestController
public class Shop {
    /** It has constraints, as generated code does, but the application has no validator. */
    public record Account(
            @NotBlank String name,
            LocalDate since,
            Optional<String> note,
            @JsonIgnore String passwordHash) {}

    private final ApplicationContext context;

    Shop(ApplicationContext context) {
        this.context = context;
    }

    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    @GetMapping("/json")
    Account account() {
        return new Account("Zoë", LocalDate.of(2020, 2, 29), Optional.empty(), "secret");
    }

    @PostMapping("/validation")
    String save(@Valid @RequestBody Account account) {
        return "saved";
    }

    @GetMapping("/cache")
    String cache() {
        CacheManager manager = context.getBean(CacheManager.class);
        return manager.getClass().getSimpleName() + " of "
                + manager.getCache("orders").getNativeCache().getClass().getName();
    }

    /** Leaves out Headgate's own. */
    @GetMapping("/beans")
    String beans() {
        return Arrays.stream(context.getBeanDefinitionNames())
                .filter(name -> !name.contains("headgate"))
                .sorted()
                .collect(Collectors.joining("\n"));
    }
}
